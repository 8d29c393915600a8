// Finds the sections that a Document lists.
CREATE INDEX lode_section_id IF NOT EXISTS FOR (n:Section) ON (n.scope, n.id)
