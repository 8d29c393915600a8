// Returns the element id of each node in $ids that $snapshot holds and that other files can point at.
UNWIND $ids AS id
CALL (id) {
  MATCH (n:Symbol {id: id}) WHERE visible(n) RETURN n
  UNION ALL
  MATCH (n:Unresolved {id: id}) WHERE visible(n) RETURN n
}
RETURN collect([id, elementId(n)]) AS found
