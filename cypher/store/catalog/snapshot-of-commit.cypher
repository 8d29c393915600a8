// Returns the newest snapshot of $commit (a prefix will do). One with its code and Markdown comes first, and then one
// with its code. Among those with edits to the code, $oldest takes the oldest instead.
MATCH (s:Snapshot {scope: $scope}) WHERE s.number > 0
WITH s, any(commit IN s.cleanCommits WHERE commit STARTS WITH $commit) AS isClean,
  any(commit IN s.exactCommits WHERE commit STARTS WITH $commit) AS isExact
WHERE isClean OR s.commit STARTS WITH $commit
WITH s ORDER BY isExact DESC, isClean DESC, CASE WHEN $oldest AND NOT isClean THEN s.number ELSE -s.number END LIMIT 1
RETURN properties(s) AS snapshot
