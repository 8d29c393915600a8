// Lists, in pages, the nodes that a writer added, ended or hid beyond $head, or that have such an edge leaving them.
// $scopes has the base's too, since an overlay's edges can leave its nodes.
MATCH (n:$($label)) WHERE n.scope IN $scopes AND n.validFrom IS NOT NULL AND (
  n.scope = $scope AND (n.validFrom > $head OR n.validTo = $head + 1) OR n[$hiddenKey] > $head
  OR EXISTS {
    (n)-[r]->() WHERE r.scope = $scope AND (r.validFrom > $head OR r.validTo = $head + 1) OR r[$hiddenKey] > $head
  }
)
RETURN elementId(n) AS element LIMIT $limit
