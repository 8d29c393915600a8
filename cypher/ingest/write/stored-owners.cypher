// Returns, for each File in $ids, itself and its declarations as $snapshot holds them: each one's id, its element id,
// the id of its revision, and its `contains` edge.
UNWIND $ids AS id
MATCH (file:Symbol {id: id}) WHERE visible(file)
MATCH (file) (()-[down:CONTAINS WHERE visible(down)]->(:Symbol&!Argument))* (n)
WITH file, n, last(down) AS place
WITH file, collect([
  n.id, elementId(n),
  head([(n)-[has:HAS_REVISION]->(revision) WHERE visible(has) | revision.id]),
  CASE WHEN place IS NOT NULL THEN [startNode(place).id, place.range, place.span, elementId(place)] END
]) AS owners
RETURN collect([file.file, owners]) AS found
