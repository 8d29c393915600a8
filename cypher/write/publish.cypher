// Moves the head from $head to the new snapshot. No row: the head had moved.
MATCH (d:Dataset {scope: $scope}) WHERE d.head = $head
CREATE (d)-[:HAS_SNAPSHOT]->(s:Snapshot:$($labels) {scope: $scope, number: $head + 1, time: timestamp()})
SET s += $properties, d.head = s.number
RETURN properties(s) AS snapshot
