// Adds $move to a session's log, and keeps the snapshot that it names from being pruned. The dataset's lock makes a
// prune either see that or come first.
MATCH (s:Session {project: $project, id: $id})
CREATE (s)-[:LOGGED]->(m:Move)
SET m = $move, m.name = $move.trigger, m.time = timestamp()
WITH s, m
CALL (s, m) {
  MATCH (d:Dataset {scope: s.scope})
  SET d.locked = true
  REMOVE d.locked
  WITH d
  MATCH (named:Snapshot {scope: d.scope, number: m.snapshot})
  SET named.referenced = true, named.pinned = $pin OR coalesce(named.pinned, false)
}
RETURN properties(m) AS move
