// The project's last sessions, with their moves.
MATCH (session:Session {project: $project}) WHERE session.id IS NOT NULL
WITH session ORDER BY session.startedAt DESC LIMIT 10
OPTIONAL MATCH (session)-[logged:LOGGED]->(move)
RETURN session, logged, move
