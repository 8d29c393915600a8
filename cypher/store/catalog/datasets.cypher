// Lists the datasets with this $project and $name, each with its newest snapshot if it has one. Flags stand for "any",
// as Neo4j would plan the statement again for each parameter that is null.
MATCH (d:Dataset) WHERE ($anyProject OR d.project = $project) AND ($anyName OR d.name = $name)
WITH d, d.head AS number
OPTIONAL MATCH (s:Snapshot {scope: d.scope, number: number})
RETURN d {
  .project, .name, .scope, .root, .file, .calls, .sourceKey, .checkedAt, .watchedBy, .address, .fetchedBy, .fetchedAt,
  .policies, base: {{base}}
} AS dataset, properties(s) AS head, number, d.leaseHolder IS NOT NULL AS isLeased
ORDER BY d.project, d.name
