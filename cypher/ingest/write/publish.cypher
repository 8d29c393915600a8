// Moves the head from $head to the new snapshot, dated $time or else now, and never before its predecessor, and
// records what it was $checked against. It is the work of $session or, without one, of the only session
// at work in the dataset. No row: the head had moved.
MATCH (d:Dataset {scope: $scope}) WHERE d.head = $head
OPTIONAL MATCH (last:Snapshot {scope: $scope, number: $head})
WITH d, last, coalesce($time, timestamp()) AS time, COLLECT {
  MATCH (w:Session {worksIn: $scope}) WHERE $time IS NULL AND $session IS NULL RETURN w
  UNION ALL MATCH (w:Session {project: d.project, id: $session}) WHERE w.scope = $scope RETURN w
} AS makers
WITH d, last, time, CASE size(makers) WHEN 1 THEN makers[0] END AS maker
CREATE (d)-[:HAS_SNAPSHOT]->(s:Snapshot:$($labels) {scope: $scope, number: $head + 1})
SET s += $properties, s.time = CASE WHEN last.time > time THEN last.time ELSE time END, d.head = s.number
SET s.session = maker.id, s.state = maker.state
SET d += $checked, d.checkedAt = timestamp()
RETURN properties(s) AS snapshot
