// Deletes these edges, and counts them.
UNWIND $elements AS element
MATCH ()-[fact]->() WHERE elementId(fact) = element AND fact.scope = $scope
DELETE fact
RETURN count(*) AS deleted
