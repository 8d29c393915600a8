// Records that a client has found its source unchanged.
MATCH (d:Dataset {scope: $scope})
SET d.checkedAt = timestamp()
