// Returns how the dataset stands, for a writer that has published and goes on.
MATCH (d:Dataset {scope: $scope})
RETURN {{state}} AS datasetState
