// Starts a removal: with no snapshot left, every fact lies beyond the head, and is undone as a dead writer's would be.
MATCH (d:Dataset {scope: $scope})
SET d.head = 0
REMOVE d.digests, d.inputs
WITH d MATCH (d)-[:HAS_SNAPSHOT]->(s)
DETACH DELETE s
