// Records $since as the time when the dataset's folder was first found gone, or with null, that it is there.
MATCH (d:Dataset {scope: $scope})
SET d.goneSince = $since
