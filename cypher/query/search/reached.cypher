// Returns the dataset's head with its time, and the snapshot up to which all its revisions have the $property.
MATCH (d:Dataset {scope: $scope})
MATCH (head:Snapshot {scope: $scope, number: d.head})
RETURN d.head AS head, head.time AS time, coalesce(d['reached_' + $property], 0) AS reached
