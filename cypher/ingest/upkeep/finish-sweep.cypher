// Ends a sweep.
MATCH (d:Dataset {scope: $scope})
REMOVE d.unswept
