// Ends the facts with these element ids at $next. One of the base's is hidden instead.
CALL () {
  UNWIND $nodes AS element
  MATCH (n) WHERE elementId(n) = element
  SET n[CASE n.scope WHEN $scope THEN 'validTo' ELSE $hiddenKey END] = $next
}
CALL () {
  UNWIND $edges AS element
  MATCH ()-[r]->() WHERE elementId(r) = element
  SET r[CASE r.scope WHEN $scope THEN 'validTo' ELSE $hiddenKey END] = $next
}
