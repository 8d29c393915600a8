// Functions and classes that nothing in the project is known to use.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND (n:Function OR n:Class) AND NOT n.external
  AND NOT EXISTS { (n)<-[use:USES]-() WHERE visible(use) }
RETURN n.fqn AS symbol ORDER BY symbol LIMIT 200
