// Stores a token. One for all projects has no list of them.
CREATE (t:Token {id: $id, hash: $hash, name: $name, projects: $projects, write: $write, createdAt: timestamp()})
RETURN t {.id, .name, .projects, .write, .createdAt} AS token
