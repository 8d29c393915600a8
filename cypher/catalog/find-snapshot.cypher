// Returns the snapshot with $number, the newest at or before $time, or the one of $commit (a prefix will do), where
// one of a clean checkout comes first. Two of the three are null.
MATCH (s:Snapshot {scope: $scope}) WHERE s.number > 0
WITH s, any(commit IN s.cleanCommits WHERE commit STARTS WITH $commit) AS isClean
WHERE s.number = $number OR s.time <= $time OR isClean OR s.commit STARTS WITH $commit
RETURN properties(s) AS snapshot ORDER BY coalesce(isClean, false) DESC, s.number DESC LIMIT 1
