// Describes the declarations that the nodes in $ids hold, at any depth.
UNWIND $ids AS id
MATCH (top:Symbol {id: id}) WHERE visible(top)
MATCH (top) (()-[down:CONTAINS WHERE down.line IS NOT NULL AND visible(down)]->())+ (n)
WITH DISTINCT n
RETURN {{describe}} AS node
