// Lists the declarations that the commit with $key changed.
MATCH (:Memo {key: $key})-[changed:CHANGED]->(n) WHERE n.scope IN $scopes AND NOT n:File
RETURN collect(DISTINCT n {.id, .kind, .name, .fqn, .file, change: changed.change}) AS found
