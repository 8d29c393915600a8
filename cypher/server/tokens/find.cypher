// The token whose secret has this $hash.
MATCH (t:Token {hash: $hash})
RETURN t {.id, .name, .projects, .write, .createdAt} AS token
