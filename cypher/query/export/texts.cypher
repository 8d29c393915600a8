// Returns what is kept of each text file.
MATCH (n:Document) WHERE n.file IS NOT NULL AND visible(n) AND n.mentions IS NOT NULL
RETURN n.file AS file, n.mentions AS mentions, n.text AS text
