// Finds a revision whose vector was made from the same text.
CREATE INDEX lode_revision_gist IF NOT EXISTS FOR (n:Revision) ON (n.gistHash)
