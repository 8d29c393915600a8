// Ends a restore: all $datasets get their snapshots and their heads at once.
{{journal}}
SET j.events = $events, j.changes = 1, j.epoch = randomUUID()
WITH j
UNWIND $datasets AS row
MATCH (d:Dataset {scope: row.scope})
SET d += row.properties, d.unpublished = false
WITH d, row
UNWIND row.snapshots AS properties
CREATE (d)-[:HAS_SNAPSHOT]->(s:Snapshot:$(row.labels))
SET s = properties
