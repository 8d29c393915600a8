// Streams the dataset's edges that no snapshot holds. An overlay's can leave its base's nodes, so $scopes has both.
// Each of $holes is two surviving snapshots with none left between them.
MATCH (n:$($label)) WHERE n.scope IN $scopes
MATCH (n)-[fact]->() WHERE fact.validTo <= $head AND fact.scope = $scope
  AND any(gap IN $holes WHERE gap[0] < fact.validFrom AND fact.validTo <= gap[1])
RETURN elementId(fact) AS element
