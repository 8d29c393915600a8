// Lists the $limit passages nearest to $values that snapshot $at of scope $layer holds, filtered inside the index.
// The index cannot tell which of them an overlay hides, so each comes with whether it is visible.
CYPHER 25
MATCH (passage:Revision)
SEARCH passage IN (
  VECTOR INDEX lode_{{space}} FOR $values
  WHERE passage.scope = $layer AND passage.validFrom <= $at AND passage.validTo > $at
    AND passage.subjectKind IN $kinds AND passage.subjectPath >= $from AND passage.subjectPath < $to
  LIMIT $limit
) SCORE AS score
RETURN collect([{{candidate}}, score, visible(passage)]) AS found
