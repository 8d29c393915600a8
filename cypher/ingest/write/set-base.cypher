// Lays a dataset that has no snapshot over the head of the dataset with scope $base, from whose notes on its files it
// then starts. Without such a head it stands alone. The base's lock keeps a prune or a removal from passing between.
MATCH (d:Dataset {scope: $scope}) WHERE d.head = 0
OPTIONAL MATCH (b:Dataset {scope: $base})
SET b.locked = true
REMOVE b.locked
WITH d, CASE WHEN b.head > 0 THEN b END AS b
OPTIONAL MATCH (s:Snapshot {scope: b.scope, number: b.head})
SET d.baseScope = b.scope, d.baseName = b.name, d.baseSnapshot = b.head, d.digests = b.digests, d.inputs = b.inputs,
  d.ledger = CASE WHEN s.invalidated IS NULL THEN b.ledger END
RETURN {{state}} AS datasetState
