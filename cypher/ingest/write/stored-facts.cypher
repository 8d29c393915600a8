// Returns what $snapshot holds for the Files and declarations with the element ids in $ids: each itself, its
// revision, Arguments, Calls and Values, with the edges that leave them, less those that hold other declarations.
UNWIND $ids AS element
MATCH (owner) WHERE elementId(owner) = element
UNWIND [owner] + [(owner)-[down:CONTAINS|HAS_REVISION]->(part:!Symbol|Argument) WHERE visible(down) | part] AS n
RETURN collect([
  n.id, elementId(n),
  [(n)-[r]->(m) WHERE visible(r) AND NOT (r:CONTAINS AND m:Symbol&!Argument) | [type(r), m.id, r.role, r.position, elementId(r)]]
]) AS found
