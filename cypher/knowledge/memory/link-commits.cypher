// Ties commits to symbols. Each of $rows is a commit's key, a symbol's id and what the commit did to it.
UNWIND $rows AS row
MATCH (c:Memo {key: row[0]})
CALL (row) { MATCH (n:Symbol {id: row[1]}) WHERE n.scope IN $scopes RETURN n ORDER BY n.validFrom DESC LIMIT 1 }
MERGE (n)<-[changed:CHANGED]-(c)
SET changed.change = row[2]
