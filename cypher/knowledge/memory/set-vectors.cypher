// Stores vectors. Each of $rows is a key, the key of its record, and its floats as bytes.
UNWIND $rows AS row
CALL (row) { MATCH (m:Memo {key: row[1]}) RETURN m LIMIT 1 }
MERGE (v:MemoVector {project: $project, key: row[0]})
SET v.memo = m.key, v.scope = m.scope, v.values = row[2]
