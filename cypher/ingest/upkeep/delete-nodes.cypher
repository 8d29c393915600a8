// Deletes these nodes, and counts them. Their own edges have gone first, so one that still has an edge is left:
// that edge is another dataset's. The edges from commits and observations have no scope, and go with it.
UNWIND $elements AS element
MATCH (fact) WHERE elementId(fact) = element AND fact.scope = $scope
  AND NOT EXISTS { (fact)-[edge]-() WHERE edge.scope IS NOT NULL }
DETACH DELETE fact
RETURN count(*) AS deleted
