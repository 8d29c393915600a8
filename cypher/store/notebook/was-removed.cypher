// Returns a row if this $journal was removed or replaced on purpose.
MATCH (store:LodeStore {name: 'lodegraph'}) WHERE $journal IN store.removedJournals
RETURN true AS wasRemoved
