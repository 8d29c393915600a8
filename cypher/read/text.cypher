// Returns the text of the File with this $id, as it was indexed.
MATCH (file:Symbol {scope: $scope, id: $id})-[has:HAS_REVISION]->(revision) WHERE visible(has)
RETURN revision.text AS text
