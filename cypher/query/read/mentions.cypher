// Returns the mentions in these $files, as JSON.
UNWIND $files AS file
MATCH (n:Document {file: file}) WHERE visible(n)
RETURN file, n.mentions AS mentions
