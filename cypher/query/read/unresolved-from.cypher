// Lists the names that the declarations in $ids refer to without a known target.
UNWIND $ids AS id
MATCH (n:Symbol {id: id})-[r:UNRESOLVED]->(unknown) WHERE visible(n) AND visible(r)
RETURN {{describe}} AS node, unknown.name AS name
