// Sets $properties on the snapshot with $number, and returns it. No row: no such snapshot.
MATCH (s:Snapshot {scope: $scope, number: $number})
SET s += $properties
RETURN properties(s) AS snapshot
