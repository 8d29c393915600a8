// Counts the passages, and lists the paths of those that mark their file as generated.
MATCH (passage:Revision) WHERE passage.validFrom > 0 AND visible(passage)
RETURN count(*) AS size, collect(CASE WHEN passage.generated THEN passage.subjectPath END) AS generated
