// Returns a row for each File in $ids and each declaration in it, with its revision and the edges that leave it or its
// Arguments, Calls and Values. An edge that leaves the file, or ends at an unresolved name, says what its target is.
UNWIND $ids AS id
MATCH (file:Symbol {id: id}) WHERE visible(file)
MATCH (file) (()-[down:CONTAINS WHERE visible(down)]->(:Symbol&!Argument))* (n)
MATCH (n)-[has:HAS_REVISION]->(revision) WHERE visible(has)
CALL (file, n) {
  UNWIND [n] + [(n)-[holds:CONTAINS]->(part:Argument|Call|Value) WHERE visible(holds) | part] AS source
  MATCH (source)-[r:!CONTAINS&!HAS_REVISION]->(target) WHERE visible(r)
  RETURN collect([
    type(r), source.id, target.id, r.position,
    CASE WHEN NOT target:Call|Value AND coalesce(target.file, '') <> file.file
      THEN [target.kind, target.name, target.fqn, target.file, target.package] END
  ]) AS edges
}
WITH n, revision, edges, size(down) AS depth, last(down) AS held
RETURN depth, [n.id, n.kind, n.name, n.fqn, n.file, n.package] AS identity, edges,
  revision {.detail, .signature, .doc, .exported, .hash, .symbol, .span, .text, .layout, .sites} AS revision,
  CASE WHEN held IS NOT NULL THEN [startNode(held).id, held.range, held.span] END AS place
