// Returns the newest snapshot at or before $time.
MATCH (s:Snapshot {scope: $scope}) WHERE s.number > 0 AND s.time <= $time
WITH s ORDER BY s.number DESC LIMIT 1
RETURN properties(s) AS snapshot
