// Lists, in pages, the nodes that a writer left beyond $head, or that have such an edge leaving them.
MATCH (n:$($label)) WHERE n.scope = $scope AND n.validFrom IS NOT NULL
  AND (n.validFrom > $head OR n.validTo = $head + 1
    OR EXISTS { (n)-[r]->() WHERE r.validFrom > $head OR r.validTo = $head + 1 })
RETURN elementId(n) AS element LIMIT $limit
