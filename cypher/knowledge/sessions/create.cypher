// Stores a new session. Its `name`, like a move's, is for Neo4j Browser to show.
CREATE (s:Session)
SET s = $session, s.name = $session.id, s.startedAt = timestamp(), s.activeAt = timestamp()
RETURN properties(s) AS session
