// Takes the dataset's lock until the commit, and returns its head. Pins, prunes and new overlays take turns here,
// and readers wait for a commit to end. No row: no dataset.
MATCH (d:Dataset {scope: $scope})
SET d.locked = true
REMOVE d.locked
RETURN d.head AS head
