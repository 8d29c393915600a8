// Finds what has changed in a project's memory since a service last read it.
CREATE INDEX lode_memo_serial IF NOT EXISTS FOR (m:Memo) ON (m.project, m.serial)
