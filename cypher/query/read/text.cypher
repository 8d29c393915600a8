// Returns the text of each File with one of these $ids, as it was indexed.
UNWIND $ids AS id
MATCH (file:Symbol {id: id})-[has:HAS_REVISION]->(revision) WHERE visible(file) AND visible(has)
RETURN id, revision.text AS text
