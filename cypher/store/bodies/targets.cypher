// Returns those of $ids that a pending body points at. The lock waits for a load's commit.
MATCH (d:Dataset {scope: $scope})
SET d.locked = true
REMOVE d.locked
WITH d
MATCH (b:PendingBodies {scope: $scope})
UNWIND b.ends AS id
WITH DISTINCT id WHERE id IN $ids
RETURN collect(id) AS ids
