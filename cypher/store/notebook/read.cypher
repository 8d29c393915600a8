// Returns what a project's notebook has gained since the mark $known, or all of it if the journal does not follow from
// that mark. Each change to a session has an event, so the new events name the sessions, and bound how many moves are new.
{{journal}}
SET j.id = coalesce(j.id, randomUUID())
WITH j, j.id = $known.journal AND j.epoch = $known.epoch AND j.changes >= $known.changes AND j.events >= $known.events AS follows
WITH j, follows, CASE WHEN follows THEN $known ELSE {changes: 0, events: 0} END AS since
WITH j, follows, since, COLLECT {
  MATCH (e:Event {project: $project}) WHERE e.number > since.events AND e.session IS NOT NULL RETURN properties(e) ORDER BY e.number
} AS events
WITH j, follows, since, events, COLLECT {
  UNWIND events AS e MATCH (s:Session {project: $project, id: e.session}) RETURN s
  UNION MATCH (s:Session {project: $project}) WHERE NOT follows AND s.id IS NOT NULL RETURN s
} AS sessions
RETURN {journal: j.id, epoch: j.epoch, changes: j.changes, events: j.events} AS mark, follows, events,
  CASE WHEN follows THEN [] ELSE coalesce(j.erased, []) END AS erased,
  COLLECT {
    MATCH (m:Memo {project: $project}) WHERE m.serial > since.changes AND m.kind = 'Observation' RETURN properties(m)
  } AS observations,
  [s IN sessions | properties(s)] AS sessions,
  COLLECT {
    UNWIND sessions AS s
    MATCH (s)-[:LOGGED]->(m) WHERE NOT follows OR m.version >= s.version - size(events)
    RETURN m {.*, session: s.id}
  } AS moves
