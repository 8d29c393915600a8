// Returns the text of the File with this $id, as it was indexed.
MATCH (file:Symbol {id: $id})-[has:HAS_REVISION]->(revision) WHERE visible(file) AND visible(has)
RETURN revision.text AS text
