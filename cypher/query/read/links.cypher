// Lists the edges that match {{edge}} from the nodes in $ids, each with the node at its other end. $owners gives the
// Arguments, Calls and Values to start from as [owner id, ids], since they are found through their owner.
CALL () {
  UNWIND $ids AS id
  MATCH (start:Symbol {id: id}) WHERE visible(start)
  RETURN start
  UNION ALL
  UNWIND $owners AS owned
  WITH owned[0] AS id, owned[1] AS ids
  MATCH (owner:Symbol {id: id})-[holds:CONTAINS]->(start)
  WHERE visible(owner) AND visible(holds) AND start.id IN ids
  RETURN start
}
MATCH (start){{edge}}(n) WHERE visible(r)
WITH n, collect([start.id, type(r), r.position]) AS edges
RETURN {{describe}} AS node, edges
