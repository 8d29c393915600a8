// Gives up the lease, if $holder still has it.
MATCH (d:Dataset {scope: $scope})
SET d.locked = true
REMOVE d.locked
WITH d WHERE d.leaseHolder = $holder
REMOVE d.leaseHolder, d.leaseUntil
