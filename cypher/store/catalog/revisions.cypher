// Returns for each project what changes with any of its datasets, snapshots or records. A scope is never used twice.
MATCH (d:Dataset)
WITH d ORDER BY d.scope
WITH d.project AS project, collect([d.scope, d.head, COUNT { (d)-[:HAS_SNAPSHOT]->() }]) AS datasets
OPTIONAL MATCH (j:Journal {project: project})
RETURN project, [datasets, j.epoch, j.changes, j.events] AS state
