// Gives revisions their passages, which were read from snapshot $at. No row: that was pruned, perhaps during the read.
// Neo4j reuses element ids, so each is checked to be a revision of that snapshot still.
MATCH (:Snapshot {scope: $scope, number: $at})
CALL () {
  UNWIND $rows AS row
  MATCH (revision:Revision) WHERE elementId(revision) = row[0]
    AND revision.scope = $scope AND revision.validFrom <= $at < revision.validTo
  SET revision += row[1]
}
RETURN true AS isWhole
