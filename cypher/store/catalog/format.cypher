// Returns the store's format. No row: the database has not been set up. The first release counted up to the $first
// format during its set-up, so a lower one in a store that never had a dataset is a set-up that was cut short.
MATCH (s:LodeStore {name: 'lodegraph'}) WHERE s.format >= $first OR s.scopes > 0
RETURN s.format AS format
