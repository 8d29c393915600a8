// Lists the Files and declarations with these $names or $ids that any snapshot of the $scopes has held, each with its
// owner and with every revision and its interval.
CALL () {
  UNWIND $names AS name
  MATCH (n:Symbol {name: name}) WHERE n.scope IN $scopes
  RETURN n
  UNION
  UNWIND $ids AS id
  MATCH (n:Symbol {id: id}) WHERE n.scope IN $scopes
  RETURN n
}
MATCH (n)-[has:HAS_REVISION]->(revision) WHERE has.scope IN $scopes
WITH n, collect([
  has.scope, has.validFrom, has.validTo, has[$hiddenKey], revision {.detail, .signature, .doc, .exported, .hash}
]) AS revisions
RETURN n {.id, .kind, .name, .fqn, .file} AS identity, revisions,
  head(COLLECT { MATCH (n)<-[:CONTAINS]-(owner) RETURN owner {.id, .kind, .name} LIMIT 1 }) AS owner
