// Starts a removal: with no snapshot left, every fact lies beyond the head, and is undone as a dead writer's would be.
// No row: an overlay lies over the dataset. New ones take the same lock.
MATCH (p:Project)-[:HAS_DATASET]->(d:Dataset {scope: $scope})
SET d.locked = true
REMOVE d.locked
WITH p, d WHERE NOT EXISTS { (p)-[:HAS_DATASET]->(:Dataset {baseScope: $scope}) }
SET d.head = 0
REMOVE d.digests, d.inputs, d.ledger, d.watchedBy
FOREACH (mark IN [key IN keys(d) WHERE key STARTS WITH 'reached_'] | REMOVE d[mark])
WITH d
CALL (d) { MATCH (d)-[:HAS_SNAPSHOT]->(s) DETACH DELETE s }
RETURN d.head AS head
