// Lists the names that each text file mentions, one a line. `checked` is 0 for a snapshot that has no mentions stored.
MATCH (n:Document) WHERE n.file IS NOT NULL AND visible(n)
WITH n.file AS file, n.names AS names
RETURN count(names) AS checked, collect(CASE WHEN names <> '' THEN [file, names] END) AS files
