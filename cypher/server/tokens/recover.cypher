// Makes the stored tokens those of a service's copy.
CALL () { MATCH (t:Token) WHERE NOT t.hash IN [row IN $tokens | row.hash] DELETE t }
UNWIND $tokens AS row
MERGE (t:Token {hash: row.hash})
SET t = row
