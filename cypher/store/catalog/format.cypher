// Returns the store's format version, or no row for a database that has never been set up.
MATCH (s:LodeStore {name: 'lodegraph'}) RETURN s.format AS format
