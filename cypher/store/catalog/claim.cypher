// Finds or creates $project and its $dataset, and returns whose they are. Nothing is created in a project that another
// path holds. Scopes are numbered under the store node's lock, and a number is never used twice.
MATCH (s:LodeStore {name: 'lodegraph'})
SET s.scopes = s.scopes + 1
MERGE (p:Project {id: $project})
SET p.pathHash = coalesce(p.pathHash, $pathHash)
WITH s, p WHERE $pathHash IS NULL OR p.pathHash = $pathHash
MERGE (p)-[:HAS_DATASET]->(d:Dataset {name: $dataset})
ON CREATE SET d.scope = 's' + toString(s.scopes), d.project = $project, d.head = 0, d.sourceKey = $sourceKey, d.root = $root
RETURN d.scope AS scope, d.sourceKey AS sourceKey
