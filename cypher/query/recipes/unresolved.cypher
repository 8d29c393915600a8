// The names whose target is unknown, with what refers to them.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n)
MATCH (n)-[use:UNRESOLVED]->(unknown) WHERE visible(use)
RETURN n, use, unknown LIMIT 200
