// Ends a removal by $holder. A project goes with its last dataset.
MATCH (p:Project)-[:HAS_DATASET]->(d:Dataset {scope: $scope})
SET p.locked = true, d.locked = true
REMOVE p.locked, d.locked
WITH p, d WHERE d.leaseHolder = $holder
DETACH DELETE d
WITH p WHERE NOT EXISTS { (p)-[:HAS_DATASET]->() }
DELETE p
