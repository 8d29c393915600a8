// Finds the sessions that are at work in a dataset, which each new snapshot asks for.
CREATE INDEX lode_session_at_work IF NOT EXISTS FOR (s:Session) ON (s.worksIn)
