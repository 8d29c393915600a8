// Records why the tasks that were uploaded to a dataset may not be those that Beads has.
MATCH (d:Dataset {scope: $scope})
SET d.taskDoubts = $doubts
