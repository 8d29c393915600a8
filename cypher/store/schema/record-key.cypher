// Finds the versions of a commit, observation or task.
CREATE INDEX lode_memo_key IF NOT EXISTS FOR (m:Memo) ON (m.key)
