// All tokens, the oldest first.
MATCH (t:Token)
RETURN t {.id, .name, .projects, .write, .createdAt, .expiresAt} AS token
ORDER BY token.createdAt, token.id
