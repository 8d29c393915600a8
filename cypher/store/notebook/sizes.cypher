// Counts the current observations and the sessions of each project that has a notebook.
MATCH (j:Journal)
WITH j.project AS project, COUNT { (s:Session {project: j.project}) WHERE s.id IS NOT NULL } AS sessions,
  COLLECT { MATCH (m:Observation {project: j.project}) RETURN m.until > timestamp() + 1000 } AS versions
WHERE sessions > 0 OR versions <> []
RETURN project, sessions, size([isCurrent IN versions WHERE isCurrent]) AS observations
