// Records $format, once the indexes that it needs exist.
MERGE (s:LodeStore {name: 'lodegraph'}) ON CREATE SET s.format = $format, s.scopes = 0
