// An expression: what a writer needs to know of the dataset `d`.
d {
  .head, .digests, .inputs, .ledger, .sourceKey, .watchedBy, unpublished: coalesce(d.unpublished, false),
  base: CASE WHEN d.baseScope IS NOT NULL THEN {name: d.baseName, scope: d.baseScope, snapshot: d.baseSnapshot} END,
  newest: head(COLLECT { MATCH (s:Snapshot {scope: d.scope, number: d.head}) RETURN properties(s) })
}
