// Lists, for each of the commits with $keys, the ids of the declarations that it changed, with what it did to each.
UNWIND $keys AS key
MATCH (c:Memo {key: key})-[changed:CHANGED]->(n) WHERE n.scope IN $scopes AND NOT n:File
RETURN c.id AS id, collect(DISTINCT [n.id, changed.change]) AS found
