// Returns what can be changed about the snapshot with $number that was published at $time. No row: it is gone.
MATCH (s:Snapshot {scope: $scope, number: $number}) WHERE s.time = $time
RETURN coalesce(s.pinned, false) AS pinned, s.invalidated AS invalidated
