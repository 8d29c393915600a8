// Creates one batch of facts. The nodes are valid from $next. Edges name their ends by place in one list: the nodes in $existing,
// then the new ones in order. That spares an index lookup for each end. With $reportElements it returns the new
// nodes' element ids. The plan does not depend on what is stored, so a growing store does not have it made again.
CYPHER replan=skip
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
WITH created, existing + created AS nodes
CALL (nodes) {
  UNWIND $edges AS group
  WITH nodes, group.type AS type, group.properties AS properties, group.ends AS ends
  UNWIND range(0, size(ends) - 1, 2) AS at
  WITH nodes[toInteger(ends[at])] AS source, nodes[toInteger(ends[at + 1])] AS target, type, properties
  CREATE (source)-[r:$(type)]->(target)
  WITH r, properties WHERE properties IS NOT NULL
  SET r += properties
}
RETURN CASE WHEN $reportElements THEN [n IN created | elementId(n)] END AS elements
