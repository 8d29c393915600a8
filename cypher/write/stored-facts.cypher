// Returns what $snapshot holds for each File in $ids: every node under it, with the edges that leave that node.
UNWIND $ids AS id
MATCH (file:Symbol {id: id}) WHERE visible(file)
MATCH (file) (()-[down:CONTAINS|HAS_REVISION WHERE visible(down)]->())* (n)
RETURN [
  n.id, elementId(n),
  [(n)-[r]->(m) WHERE visible(r) | [type(r), m.id, r.role, r.position, r.range, r.span, elementId(r)]]
] AS node
