// Returns those of the vectors with $keys that are stored.
UNWIND $keys AS key
MATCH (v:MemoVector {project: $project, key: key})
RETURN collect([key, v.values]) AS found
