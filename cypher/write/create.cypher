// Creates one batch of facts, valid from $next. Edges name their ends by place in one list: the nodes in $existing,
// then the new ones in order. That spares an index lookup for each end. Returns the element ids of the first
// $sharedCount new nodes, which later batches may point at.
CALL () {
  UNWIND $existing AS element
  MATCH (n) WHERE elementId(n) = element
  RETURN collect(n) AS existing
}
CALL () {
  UNWIND $nodes AS group
  WITH group.labels AS labels, group.rows AS rows
  UNWIND rows AS row
  CREATE (n:$(labels) {scope: $scope, validFrom: $next, validTo: $open})
  SET n += row
  RETURN collect(n) AS created
}
CALL (existing, created) {
  WITH existing + created AS nodes
  UNWIND $edges AS group
  WITH nodes, group.type AS type, group.properties AS properties, group.ends AS ends
  UNWIND range(0, size(ends) - 1, 2) AS at
  WITH nodes[toInteger(ends[at])] AS source, nodes[toInteger(ends[at + 1])] AS target, type, properties
  CREATE (source)-[r:$(type) {scope: $scope, validFrom: $next, validTo: $open}]->(target)
  SET r += properties
}
RETURN [n IN created[..$sharedCount] | elementId(n)] AS elements
