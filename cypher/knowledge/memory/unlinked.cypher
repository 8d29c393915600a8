// Returns the ids of those commits with $keys that are not yet linked to the symbols of any of $scopes.
UNWIND $keys AS key
MATCH (c:Memo {key: key}) WHERE c.until > timestamp() AND none(scope IN coalesce(c.linkedIn, []) WHERE scope IN $scopes)
RETURN collect(c.id) AS ids
