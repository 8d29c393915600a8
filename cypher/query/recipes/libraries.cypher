// The libraries, by how often the project uses them.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND n.external
MATCH (n)<-[use:USES]-() WHERE visible(use)
RETURN n.package AS library, count(use) AS uses ORDER BY uses DESC, library LIMIT 50
