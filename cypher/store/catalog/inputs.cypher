// The hash of each file that a dataset's head was made from and, with $withDigests, of each file's graph, as JSON.
MATCH (d:Dataset {scope: $scope}) RETURN d.inputs AS inputs, CASE WHEN $withDigests THEN d.digests END AS digests
