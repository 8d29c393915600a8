// The token whose secret has this $hash, unless it has expired.
MATCH (t:Token {hash: $hash}) WHERE t.expiresAt IS NULL OR t.expiresAt > timestamp()
RETURN t {.id, .name, .projects, .write, .createdAt, .expiresAt} AS token
