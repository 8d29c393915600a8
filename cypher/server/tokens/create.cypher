// Stores a token. One for all projects has no list of them.
CREATE (t:Token {id: $id, hash: $hash, name: $name, projects: $projects, write: $write, createdAt: timestamp()})
SET t.expiresAt = $expiresAt
RETURN t {.id, .name, .projects, .write, .createdAt, .expiresAt} AS token
