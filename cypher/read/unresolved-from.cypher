// Lists the names that the declarations in $ids refer to without a known target.
UNWIND $ids AS id
MATCH (n:Symbol {scope: $scope, id: id})-[r:UNRESOLVED]->(unknown) WHERE visible(r)
RETURN {{describe}} AS node, unknown.name AS name
