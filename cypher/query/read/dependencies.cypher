// Lists each of the project's own Files and declarations, with the ids and roles of what it uses.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND NOT n.external AND NOT n:Argument
CALL (n) {
  MATCH (n)-[r:USES]->(used) WHERE visible(r) AND NOT used.external
  RETURN collect(used.id) AS targets, collect(r.role) AS roles
}
RETURN n.id AS id, n.kind AS kind, n.fqn AS fqn, n.file AS file, targets, roles
