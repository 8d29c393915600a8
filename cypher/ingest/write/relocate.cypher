// Records where a dataset's folder is after a move. The incremental state may name the old place, so it goes.
MATCH (d:Dataset {scope: $scope})
SET d += $properties, d.checkedAt = d.checkedAt + 1
REMOVE d.ledger
