// Returns a project's records and sessions as they are at one moment, since every change to them takes the journal's lock.
{{journal}}
WITH j
RETURN j.events AS events,
  COLLECT {
    MATCH (m:Memo {project: $project}) WHERE m.serial > 0
    RETURN [properties(m), [(m)-[r]->(n) | [type(r), elementId(n), properties(r)]]]
  } AS records,
  COLLECT {
    MATCH (s:Session {project: $project}) WHERE s.id IS NOT NULL
    RETURN [properties(s), [(s)-[:LOGGED]->(move) | properties(move)]]
  } AS sessions
