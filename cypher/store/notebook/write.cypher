// Under the journal's lock, creates or replaces these parts of a notebook. The journal goes on from event $lastEvent.
MATCH (j:Journal {project: $project})
SET j.changes = j.changes + 1, j.events = $lastEvent
WITH j
CALL (j) {
  UNWIND $observations AS row
  MERGE (m:Memo:Observation {key: row.key, since: row.since})
  SET m = row, m.serial = j.changes
}
CALL () { UNWIND $sessions AS row MERGE (s:Session {project: $project, id: row.id}) SET s = row }
CALL () {
  UNWIND $moves AS row
  MATCH (s:Session {project: $project, id: row.session})
  MERGE (s)-[:LOGGED]->(m:Move {version: row.version})
  SET m = row, m.session = null
}
CALL () { UNWIND $events AS row CREATE (e:Event) SET e = row }
