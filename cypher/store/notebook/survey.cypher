// Returns what a service compares its copies with when it starts: how far each journal with a notebook is, the ids of
// those that were removed, and the tokens.
MATCH (store:LodeStore {name: 'lodegraph'})
RETURN coalesce(store.removedJournals, []) AS removed, coalesce(store.hasTokenCopy, false) AS hasTokenCopy,
  COLLECT { MATCH (t:Token) RETURN properties(t) } AS tokens,
  COLLECT {
    MATCH (j:Journal)
    WHERE EXISTS { (:Observation {project: j.project}) } OR EXISTS { (s:Session {project: j.project}) WHERE s.id IS NOT NULL }
    RETURN [j.project, {journal: j.id, epoch: j.epoch, changes: j.changes, events: j.events}]
  } AS marks
