// Puts these nodes, and the edges that leave them, back as they were at $head.
UNWIND $nodes AS element
MATCH (n) WHERE elementId(n) = element AND n.scope = $scope
CALL (n) { MATCH (n)-[r]->() WHERE r.validFrom > $head DELETE r }
CALL (n) { MATCH (n)-[r]->() WHERE r.validTo = $head + 1 SET r.validTo = $open }
CALL (n) { WITH n WHERE n.validTo = $head + 1 SET n.validTo = $open }
CALL (n) { WITH n WHERE n.validFrom > $head DETACH DELETE n }
