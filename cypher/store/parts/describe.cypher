// An expression: what is stored about the node `n`. An Argument, Call or Value is described by its owner's layout,
// so its id is enough. A revision's `sites` and `layout` can be long, and come only with $withSites and $withLayout.
CASE WHEN n:Symbol AND NOT n:Argument THEN [
  n.id, n.kind, n.name, n.fqn, n.file, n.package,
  head([(n)<-[place:CONTAINS]-(parent) WHERE visible(place) | [parent.id, place.range, place.span]]),
  head([(n)-[has:HAS_REVISION]->(revision) WHERE visible(has) | [
    revision.detail, revision.signature, revision.doc, revision.exported, revision.hash, revision.symbol, revision.span,
    CASE WHEN $withSites THEN revision.sites END, CASE WHEN $withLayout THEN revision.layout END
  ]])
] ELSE [n.id] END
