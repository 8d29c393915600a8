// The declarations with the most users, counted as `mostUsed` counts them: without imports and recursion.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND NOT n:File AND NOT n.external
MATCH (n)<-[use:USES]-(user) WHERE visible(use) AND user <> n AND NOT use.role IN ['import', 'import_type']
RETURN n.fqn AS symbol, count(use) AS users ORDER BY users DESC, symbol LIMIT 50
