// Takes the dataset's lease for $holder if it is free or has run out, by the database's clock. No row: no dataset.
// The first SET takes the node's lock, so that the test after it reads what no one else can change.
MATCH (d:Dataset {scope: $scope})
SET d.locked = true
WITH d, d.leaseHolder IS NULL OR d.leaseUntil < timestamp() AS taken
FOREACH (_ IN CASE WHEN taken THEN [1] ELSE [] END | SET d.leaseHolder = $holder, d.leaseUntil = timestamp() + $leaseMs)
REMOVE d.locked
RETURN CASE WHEN taken THEN {{state}} END AS datasetState
