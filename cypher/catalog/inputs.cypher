// Returns the hash of each file that the dataset's newest snapshot was made from, as JSON.
MATCH (d:Dataset {scope: $scope}) RETURN d.inputs AS inputs
