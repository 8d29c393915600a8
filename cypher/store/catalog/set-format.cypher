// Records $format, once the indexes that it needs exist. It never lowers the format: a newer release may have come first.
MERGE (s:LodeStore {name: 'lodegraph'}) ON CREATE SET s.scopes = 0
SET s.format = CASE WHEN s.format > $format THEN s.format ELSE $format END
