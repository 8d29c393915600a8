// Notes that a journal is removed or replaced on purpose, so that no other service brings it back from its own copy.
MATCH (store:LodeStore {name: 'lodegraph'})
SET store.removedJournals = coalesce(store.removedJournals, []) + $journal
