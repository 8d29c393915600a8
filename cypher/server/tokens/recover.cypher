// Stores the $tokens of a service's copy, and notes that this database has had them.
MATCH (store:LodeStore {name: 'lodegraph'})
SET store.hasTokenCopy = true
WITH store
UNWIND $tokens AS row
MERGE (t:Token {hash: row.hash})
SET t = row
