// Records that all revisions up to snapshot $head have the $property, unless that snapshot has gone meanwhile.
// A removal takes the same lock.
MATCH (d:Dataset {scope: $scope})
SET d.locked = true
REMOVE d.locked
WITH d, 'reached_' + $property AS mark
WHERE coalesce(d[mark], 0) < $head AND EXISTS { (:Snapshot {scope: $scope, number: $head, time: $time}) }
SET d[mark] = $head
