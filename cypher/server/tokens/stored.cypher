// Returns all tokens with their hashes, for the copy with this $number.
MATCH (store:LodeStore {name: 'lodegraph'})
SET store.tokenCopies = $number
RETURN COLLECT { MATCH (t:Token) RETURN properties(t) ORDER BY t.id } AS tokens
