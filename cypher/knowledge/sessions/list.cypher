// Lists a project's sessions, the newest first.
MATCH (s:Session {project: $project}) WHERE s.id IS NOT NULL
RETURN properties(s) AS session ORDER BY s.startedAt DESC, s.id
