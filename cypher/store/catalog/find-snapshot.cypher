// Returns the snapshot with $number.
MATCH (s:Snapshot {scope: $scope, number: $number})
RETURN properties(s) AS snapshot
