// Records what the head was last checked against. A clean $commit with the head's graph is one more name for it.
MATCH (d:Dataset {scope: $scope})
SET d += $properties, d.checkedAt = timestamp()
WITH d MATCH (s:Snapshot {scope: $scope, number: d.head})
WHERE $commit IS NOT NULL AND NOT $commit IN s.cleanCommits
SET s.cleanCommits = s.cleanCommits + $commit
