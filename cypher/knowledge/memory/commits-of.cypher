// Lists the commits that changed any of the symbols with $ids, each with what it did.
UNWIND $ids AS id
MATCH (n:Symbol {id: id}) WHERE n.scope IN $scopes
MATCH (n)<-[changed:CHANGED]-(c)
RETURN collect(DISTINCT [c.id, changed.change]) AS found
