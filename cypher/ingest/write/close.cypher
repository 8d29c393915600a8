// Ends the facts with these element ids at $next. One of the base's is hidden instead. A bare edge is of the dataset
// that is no overlay, $bareScope, and gets its properties as it ends.
CALL () {
  UNWIND $nodes AS element
  MATCH (n) WHERE elementId(n) = element
  SET n[CASE n.scope WHEN $scope THEN 'validTo' ELSE $hiddenKey END] = $next
}
CALL () {
  UNWIND $edges AS element
  MATCH ()-[r]->() WHERE elementId(r) = element
  SET r[CASE coalesce(r.scope, $bareScope) WHEN $scope THEN 'validTo' ELSE $hiddenKey END] = $next
  WITH r WHERE r.scope IS NULL AND $bareScope = $scope
  SET r.scope = $scope, r.validFrom = 1
}
