// Deletes up to $limit of the nodes that a project keeps beside its datasets. The journal itself goes last. It loses
// its id at once, so that after a kill no copy takes what is left for the whole.
CALL () { MATCH (j:Journal {project: $project}) REMOVE j.id }
CALL () {
  MATCH (n:Memo {project: $project}) WHERE n.serial > 0 RETURN n
  UNION ALL MATCH (n:MemoVector {project: $project}) WHERE n.key IS NOT NULL RETURN n
  UNION ALL MATCH (n:Event {project: $project}) WHERE n.number > 0 RETURN n
  UNION ALL MATCH (s:Session {project: $project})-[:LOGGED]->(n) WHERE s.id IS NOT NULL RETURN n
  UNION ALL MATCH (n:Session {project: $project}) WHERE n.id IS NOT NULL RETURN n
  UNION ALL MATCH (n:Journal {project: $project}) RETURN n
}
WITH n LIMIT $limit
WITH collect(n) AS doomed
FOREACH (n IN doomed | DETACH DELETE n)
RETURN size(doomed) AS deleted
