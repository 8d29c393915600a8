// Returns the session with $id.
MATCH (s:Session {project: $project, id: $id}) RETURN properties(s) AS session
