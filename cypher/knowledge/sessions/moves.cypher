// Lists a session's moves in order.
MATCH (:Session {project: $project, id: $id})-[:LOGGED]->(m)
RETURN properties(m) AS move ORDER BY m.version
