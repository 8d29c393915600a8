// Returns those of $ids that a pending body points at.
MATCH (b:PendingBodies {scope: $scope})
UNWIND b.ends AS id
WITH DISTINCT id WHERE id IN $ids
RETURN collect(id) AS ids
