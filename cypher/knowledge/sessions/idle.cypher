// Lists the sessions of all projects that are in one of $states, and in which nothing was done after $time.
MATCH (s:Session) WHERE s.state IN $states AND s.activeAt <= $time AND (s.state <> 'Failed' OR s.recoverable)
RETURN s.project AS project, s.id AS id
