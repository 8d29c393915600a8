// Returns the path and text of each File in $ids that $snapshot holds.
UNWIND $ids AS id
MATCH (file:Symbol {id: id})-[has:HAS_REVISION]->(revision) WHERE visible(file) AND visible(has)
RETURN collect([file.file, revision.text]) AS found
