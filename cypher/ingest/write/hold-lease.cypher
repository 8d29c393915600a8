// Ends every writing transaction. It renews the lease and returns a row only if $holder still has it, and keeps the
// lock until the commit, so nothing lands after a takeover. $unpublished records that facts lie beyond the head.
MATCH (d:Dataset {scope: $scope})
SET d.locked = true
REMOVE d.locked
WITH d WHERE d.leaseHolder = $holder
SET d.leaseUntil = timestamp() + $leaseMs, d.unpublished = coalesce($unpublished, d.unpublished)
RETURN d.head AS head
