// All tokens as they are stored, with their hashes.
MATCH (t:Token)
RETURN properties(t) AS token
