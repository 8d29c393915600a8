// Records the store's $format.
MATCH (s:LodeStore {name: 'lodegraph'})
SET s.format = $format
