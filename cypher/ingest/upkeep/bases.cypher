// Returns the numbers of the dataset's snapshots that overlays lie over.
MATCH (:Dataset {scope: $scope})<-[:HAS_DATASET]-(:Project)-[:HAS_DATASET]->(overlay:Dataset)
WHERE overlay.baseScope = $scope
RETURN DISTINCT overlay.baseSnapshot AS number
