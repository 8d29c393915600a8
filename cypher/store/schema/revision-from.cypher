// Finds the revisions that came after a snapshot, which search has yet to read.
CREATE INDEX lode_revision_from IF NOT EXISTS FOR (n:Revision) ON (n.scope, n.validFrom)
