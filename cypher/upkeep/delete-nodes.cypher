// Deletes these nodes, and counts them. Their own edges have gone first, so one that still has an edge is left:
// that edge is another dataset's.
UNWIND $elements AS element
MATCH (fact) WHERE elementId(fact) = element AND fact.scope = $scope AND NOT EXISTS { (fact)--() }
DELETE fact
RETURN count(*) AS deleted
