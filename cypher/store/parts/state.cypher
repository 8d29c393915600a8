// An expression: what a writer needs to know of the dataset `d`.
d {
  .head, .digests, .inputs, .ledger, .sourceKey, .watchedBy, unpublished: coalesce(d.unpublished, false),
  base: {{base}}, hasPendingBodies: EXISTS { (:PendingBodies {scope: d.scope}) },
  newest: head(COLLECT { MATCH (s:Snapshot {scope: d.scope, number: d.head}) RETURN properties(s) })
}
