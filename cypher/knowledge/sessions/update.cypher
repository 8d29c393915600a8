// Sets $properties on a session that still has $version, which counts as activity. No row: it had moved on.
MATCH (s:Session {project: $project, id: $id})
SET s.locked = true
REMOVE s.locked
WITH s WHERE s.version = $version
SET s += $properties, s.activeAt = timestamp()
RETURN properties(s) AS session
