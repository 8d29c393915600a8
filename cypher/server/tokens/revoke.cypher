// Deletes the token with this $id, and returns a row if there was one.
MATCH (t:Token {id: $id})
DELETE t
RETURN true AS wasThere
