// Finds or creates the journal `j` of $project, and takes its lock until the commit. So numbers are in commit order.
MERGE (j:Journal {project: $project})
ON CREATE SET j.epoch = randomUUID(), j.events = 0, j.changes = 0
SET j.locked = true
REMOVE j.locked
