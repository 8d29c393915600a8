// Lists the snapshots up to $last that have not been pruned, oldest first, with little about each.
MATCH (s:Snapshot {scope: $scope}) WHERE 0 < s.number <= $last
WITH s ORDER BY s.number
RETURN collect([s.number, s.time, s.commit, s.dirty, s.cleanCommits]) AS versions
