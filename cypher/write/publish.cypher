// Moves the head from $head to the new snapshot, dated $time or else now, and never before its predecessor, and
// records what it was $checked against. No row: the head had moved.
MATCH (d:Dataset {scope: $scope}) WHERE d.head = $head
OPTIONAL MATCH (last:Snapshot {scope: $scope, number: $head})
WITH d, last, coalesce($time, timestamp()) AS time
CREATE (d)-[:HAS_SNAPSHOT]->(s:Snapshot:$($labels) {scope: $scope, number: $head + 1})
SET s += $properties, s.time = CASE WHEN last.time > time THEN last.time ELSE time END, d.head = s.number
SET d += $checked, d.checkedAt = timestamp()
RETURN properties(s) AS snapshot
