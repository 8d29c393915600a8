// Puts these nodes, and the edges that leave them, back as the dataset had them at $head.
UNWIND $nodes AS element
MATCH (n) WHERE elementId(n) = element AND n.scope IN $scopes
WITH n, n.scope = $scope AND n.validFrom > $head AS isNew
CALL (n, isNew) {
  WITH n WHERE NOT isNew
  CALL (n) { MATCH (n)-[r]->() WHERE r.scope = $scope AND r.validFrom > $head DELETE r }
  CALL (n) { MATCH (n)-[r]->() WHERE r.scope = $scope AND r.validTo = $head + 1 SET r.validTo = $open }
  CALL (n) { MATCH (n)-[r]->() WHERE r[$hiddenKey] > $head REMOVE r[$hiddenKey] }
  CALL (n) { WITH n WHERE n[$hiddenKey] > $head REMOVE n[$hiddenKey] }
  CALL (n) { WITH n WHERE n.scope = $scope AND n.validTo = $head + 1 SET n.validTo = $open }
}
CALL (n, isNew) { WITH n WHERE isNew DETACH DELETE n }
