// The declarations with the most users.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND NOT n:File AND NOT n.external
MATCH (n)<-[use:USES]-() WHERE visible(use)
RETURN n.fqn AS symbol, count(use) AS users ORDER BY users DESC, symbol LIMIT 50
