// Lists a dataset's snapshots, oldest first.
MATCH (s:Snapshot {scope: $scope}) WHERE s.number > 0
RETURN properties(s) AS snapshot ORDER BY s.number
