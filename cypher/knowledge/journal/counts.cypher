// Returns how far a project's journal is. No row: it has none.
MATCH (j:Journal {project: $project}) RETURN j.epoch AS epoch, j.changes AS changes, j.events AS events
