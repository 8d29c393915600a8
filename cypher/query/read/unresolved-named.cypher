// Describes the declarations that refer to an unknown target by one of the names that $ids stand for.
UNWIND $ids AS id
MATCH (unknown:Unresolved {id: id})<-[r:UNRESOLVED]-(n) WHERE visible(unknown) AND visible(r)
RETURN {{describe}} AS node, unknown.name AS name
