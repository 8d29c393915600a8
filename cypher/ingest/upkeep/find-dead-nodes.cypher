// Streams the dataset's nodes that no snapshot holds.
// Each of $holes is two surviving snapshots with none left between them.
MATCH (fact:$($label)) WHERE fact.validTo <= $head AND fact.scope = $scope
  AND any(gap IN $holes WHERE gap[0] < fact.validFrom AND fact.validTo <= gap[1])
RETURN elementId(fact) AS element
