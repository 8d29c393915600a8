// The visible revisions that match the Lucene $query and the filter, best first, as `passage`.
CALL db.index.fulltext.queryNodes('lode_revision_terms', $query) YIELD node AS passage
WHERE visible(passage) AND passage.subjectKind IN $kinds AND $from <= passage.subjectPath < $to
  AND ($ids IS NULL OR passage.subjectId IN $ids) AND {{wanted}}
