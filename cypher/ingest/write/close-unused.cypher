// Ends, at $snapshot, those externals and unresolved names among $ids that nothing in it points at any more.
UNWIND $ids AS id
CALL (id) {
  MATCH (n:Symbol {id: id}) WHERE visible(n) AND n.external RETURN n
  UNION ALL
  MATCH (n:Unresolved {id: id}) WHERE visible(n) RETURN n
}
WITH n WHERE NOT EXISTS { (n)<-[r:!ABOUT&!CHANGED]-() WHERE visible(r) }
SET n[CASE n.scope WHEN $scope THEN 'validTo' ELSE $hiddenKey END] = $snapshot
