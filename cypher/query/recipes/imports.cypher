// Which files import which.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND n:File
OPTIONAL MATCH (n)-[use:USES]->(imported:File) WHERE visible(use) AND NOT imported.external
RETURN n, use, imported LIMIT 200
