// Returns a project's datasets among $scopes, and their snapshots.
MATCH (p:Project {id: $project})-[:HAS_DATASET]->(d) WHERE d.scope IN $scopes
WITH p, d ORDER BY d.name
RETURN p.pathHash AS pathHash, properties(d) AS dataset,
  COLLECT { MATCH (d)-[:HAS_SNAPSHOT]->(s) RETURN properties(s) ORDER BY s.number } AS snapshots
