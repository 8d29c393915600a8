// Streams their edges, a row for each node that they leave.
MATCH (n:$($label)) WHERE n.scope IN $scopes AND n.validFrom IS NOT NULL
WITH n, [(n)-[r]->(target) WHERE coalesce(r.scope, n.scope) IN $scopes | [type(r), elementId(target), properties(r)]] AS edges
WHERE edges <> []
RETURN elementId(n) AS element, edges
