// Ties the last version of each observation in $rows, given as [key, ids], to its symbols. The edges are for Neo4j
// Browser: a prune may take a symbol, so the observation also holds all that it needs of it.
UNWIND $rows AS row
CALL (row) { MATCH (m:Memo {key: row[0]}) RETURN m ORDER BY m.since DESC LIMIT 1 }
UNWIND row[1] AS id
CALL (id) { MATCH (n:Symbol {id: id}) WHERE n.scope IN $scopes RETURN n ORDER BY n.validFrom DESC LIMIT 1 }
MERGE (m)-[:ABOUT]->(n)
