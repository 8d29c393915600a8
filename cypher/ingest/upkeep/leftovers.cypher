// Returns what was left undone in a dataset. Only a removal takes `inputs` from a dataset that has been checked.
MATCH (d:Dataset {scope: $scope})
RETURN coalesce(d.unswept, false) AS unswept, coalesce(d.unpublished, false) AS unpublished,
  d.head = 0 AND d.checkedAt IS NOT NULL AND d.inputs IS NULL AS halfRemoved,
  coalesce(d.leaseUntil >= timestamp(), false) AS isLeased, d.goneSince AS goneSince
