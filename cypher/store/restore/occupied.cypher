// Returns a row if a project has a snapshot, or records or sessions that no unfinished restore has left.
CALL () {
  MATCH (:Project {id: $project})-[:HAS_DATASET]->(d) WHERE d.head > 0 RETURN true AS isOccupied
  UNION
  MATCH (j:Journal {project: $project}) WHERE j.restoring IS NULL AND (
    EXISTS { (m:Memo {project: $project}) WHERE m.serial > 0 } OR EXISTS { (s:Session {project: $project}) WHERE s.id IS NOT NULL }
  )
  RETURN true AS isOccupied
}
RETURN isOccupied
