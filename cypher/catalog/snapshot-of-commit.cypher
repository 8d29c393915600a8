// Returns the newest snapshot of $commit (a prefix will do), where one of a clean checkout comes first. Among
// those with edits on top of it, $oldest takes the oldest instead.
MATCH (s:Snapshot {scope: $scope}) WHERE s.number > 0
WITH s, any(commit IN s.cleanCommits WHERE commit STARTS WITH $commit) AS isClean
WHERE isClean OR s.commit STARTS WITH $commit
WITH s ORDER BY isClean DESC, CASE WHEN $oldest AND NOT isClean THEN s.number ELSE -s.number END LIMIT 1
RETURN properties(s) AS snapshot
