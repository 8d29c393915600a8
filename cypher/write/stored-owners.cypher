// Returns each File in $ids and each declaration in it, as $snapshot holds them: its id, its element id, the id of its
// revision, and its `contains` edge.
UNWIND $ids AS id
MATCH (file:Symbol {id: id}) WHERE visible(file)
MATCH (file) (()-[down:CONTAINS WHERE visible(down)]->(:Symbol&!Argument))* (n)
RETURN collect([
  n.id, elementId(n),
  head([(n)-[has:HAS_REVISION]->(revision) WHERE visible(has) | revision.id]),
  CASE WHEN size(down) > 0 THEN [startNode(last(down)).id, last(down).range, last(down).span, elementId(last(down))] END
]) AS found
