// Records what the head was last checked against. A clean commit with the head's graph is one more name for it. Each
// of $cleanCommits and $exactCommits has that commit, or none.
MATCH (d:Dataset {scope: $scope})
SET d += $properties, d.checkedAt = timestamp()
WITH d MATCH (s:Snapshot {scope: $scope, number: d.head})
WITH s, [commit IN $cleanCommits WHERE NOT commit IN s.cleanCommits] AS newClean,
  [commit IN $exactCommits WHERE NOT commit IN s.exactCommits] AS newExact
WHERE newClean + newExact <> []
SET s.cleanCommits = s.cleanCommits + newClean, s.exactCommits = s.exactCommits + newExact
