// Lists the files of $scope whose Calls and Values have yet to be loaded, each with the number of its facts. Unless
// $all, only the $files and those that point at one of $ids or have one of $variables. What an unpublished first snapshot has
// set aside does not count. The lock waits for a load's commit, which Neo4j applies piece by piece.
MATCH (d:Dataset {scope: $scope})
SET d.locked = true
REMOVE d.locked
WITH d WHERE d.head > 0
MATCH (b:PendingBodies {scope: $scope})
WHERE $all OR b.file IN $files OR ($ids <> [] AND any(id IN b.ends WHERE id IN $ids))
  OR any(name IN $variables WHERE name IN b.variables)
WITH b ORDER BY b.file
RETURN collect([elementId(b), b.size]) AS found
