// Returns what a service compares its copies with when it starts: the tokens, and how far each journal with a notebook is.
MATCH (store:LodeStore {name: 'lodegraph'})
RETURN {number: coalesce(store.tokenCopies, 0), tokens: COLLECT { MATCH (t:Token) RETURN properties(t) ORDER BY t.id }} AS tokens,
  COLLECT {
    MATCH (j:Journal)
    WHERE EXISTS { (:Observation {project: j.project}) } OR EXISTS { (s:Session {project: j.project}) WHERE s.id IS NOT NULL }
    RETURN [j.project, {journal: j.id, epoch: j.epoch, changes: j.changes, events: j.events}]
  } AS marks
