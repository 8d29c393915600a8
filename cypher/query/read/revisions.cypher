// Lists the id of each File and declaration, and at the same place in a second list, the id of its revision.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND NOT n:Argument
MATCH (n)-[has:HAS_REVISION]->(revision) WHERE visible(has)
RETURN collect(n.id) AS ids, collect(revision.id) AS revisions
