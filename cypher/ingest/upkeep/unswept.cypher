// Returns the numbers of the surviving snapshots, and the base's scope. No row: the dataset needs no sweep.
MATCH (d:Dataset {scope: $scope}) WHERE d.unswept
RETURN COLLECT { MATCH (d)-[:HAS_SNAPSHOT]->(s) RETURN s.number ORDER BY s.number } AS numbers, d.baseScope AS baseScope
