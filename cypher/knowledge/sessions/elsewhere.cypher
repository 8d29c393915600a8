// Returns those of the $ids that a session of another project has too, as in a copy that was restored under another id.
MATCH (s:Session) WHERE s.project <> $project AND s.id IN $ids
RETURN collect(s.id) AS ids
