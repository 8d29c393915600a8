// Lists the $limit passages nearest to $values that snapshot $at of scope $layer holds, filtered inside the index.
// The index cannot tell which of them an overlay hides or are unwanted, so those are counted and then left out.
CYPHER 25
MATCH (passage:Revision)
SEARCH passage IN (
  VECTOR INDEX lode_{{space}} FOR $values
  WHERE passage.scope = $layer AND passage.validFrom <= $at AND passage.validTo > $at
    AND passage.subjectKind IN $kinds AND passage.subjectPath >= $from AND passage.subjectPath < $to
  LIMIT $limit
) SCORE AS score
RETURN count(*) AS read, collect(CASE WHEN visible(passage) AND {{wanted}} THEN [{{candidate}}, score] END) AS found
