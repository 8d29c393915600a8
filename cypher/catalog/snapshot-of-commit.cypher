// Returns the newest snapshot of $commit (a prefix will do), where one of a clean checkout comes first.
MATCH (s:Snapshot {scope: $scope}) WHERE s.number > 0
WITH s, any(commit IN s.cleanCommits WHERE commit STARTS WITH $commit) AS isClean
WHERE isClean OR s.commit STARTS WITH $commit
WITH s ORDER BY isClean DESC, s.number DESC LIMIT 1
RETURN properties(s) AS snapshot
