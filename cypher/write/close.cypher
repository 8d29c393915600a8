// Ends the facts with these element ids at $next.
CALL () {
  UNWIND $nodes AS element
  MATCH (n) WHERE elementId(n) = element
  SET n.validTo = $next
}
CALL () {
  UNWIND $edges AS element
  MATCH ()-[r]->() WHERE elementId(r) = element
  SET r.validTo = $next
}
