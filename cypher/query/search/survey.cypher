// Counts the passages, and lists their paths, and the paths of those that mark their file as generated.
MATCH (passage:Revision) WHERE passage.validFrom > 0 AND visible(passage)
RETURN count(*) AS size, collect(DISTINCT passage.subjectPath) AS files,
  collect(CASE WHEN passage.generated THEN passage.subjectPath END) AS generated
