// Counts the snapshots up to $last that have not been pruned.
MATCH (s:Snapshot {scope: $scope}) WHERE 0 < s.number <= $last
RETURN count(s) AS count
