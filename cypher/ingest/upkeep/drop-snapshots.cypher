// Deletes the snapshots with $numbers, and notes that their facts are still to be swept. $ends lists, as [number, time],
// each snapshot that loses its successor and that successor's time. One that lost an earlier successor keeps its time.
MATCH (d:Dataset {scope: $scope})
SET d.unswept = true
WITH d
CALL () {
  UNWIND $ends AS pair
  MATCH (s:Snapshot {scope: $scope, number: pair[0]})
  SET s.prunedAfter = coalesce(s.prunedAfter, pair[1])
}
UNWIND $numbers AS number
MATCH (s:Snapshot {scope: $scope, number: number})
DETACH DELETE s
