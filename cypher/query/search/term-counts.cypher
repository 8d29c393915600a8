// Counts the visible passages that match each of the Lucene $queries.
UNWIND $queries AS query
CALL (query) {
  CALL db.index.fulltext.queryNodes('lode_revision_terms', query) YIELD node AS passage
  WHERE visible(passage)
  RETURN count(*) AS count
}
RETURN collect(count) AS found
