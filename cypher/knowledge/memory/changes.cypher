// Returns the records that changed after change $known, or all if some were deleted since $epoch. Without the lock it
// could see a count whose records are not in the index yet. A journal that was deleted during that wait has no properties.
{{journal}}
WITH j, CASE WHEN j.epoch = $epoch THEN $known ELSE 0 END AS known
RETURN coalesce(j.epoch, '') AS epoch, coalesce(j.changes, 0) AS changes,
  COLLECT { MATCH (m:Memo {project: $project}) WHERE m.serial > known RETURN properties(m) } AS records
