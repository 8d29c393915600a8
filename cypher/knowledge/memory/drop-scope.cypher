// Deletes up to $limit of the commits, tasks and vectors that were read from a dataset's source.
MATCH (j:Journal {project: $project})
SET j.epoch = randomUUID()
WITH j
CALL () {
  MATCH (n:Memo {project: $project}) WHERE n.serial > 0 RETURN n
  UNION ALL MATCH (n:MemoVector {project: $project}) WHERE n.key IS NOT NULL RETURN n
}
WITH n WHERE n.scope = $scope
WITH n LIMIT $limit
WITH collect(n) AS doomed
FOREACH (n IN doomed | DETACH DELETE n)
RETURN size(doomed) AS deleted
