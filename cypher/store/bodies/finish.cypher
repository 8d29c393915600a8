// Ends the transaction that loads these pending bodies, and counts those that were still to be loaded. Under the
// dataset's lock, that shows whether another service or a removal came first.
MATCH (d:Dataset {scope: $scope})
SET d.locked = true
REMOVE d.locked
WITH d WHERE d.head > 0
UNWIND $elements AS element
MATCH (b:PendingBodies) WHERE elementId(b) = element AND b.scope = $scope
DELETE b
RETURN count(*) AS finished
