// Finds what is kept of a text file.
CREATE INDEX lode_document_file IF NOT EXISTS FOR (n:Document) ON (n.scope, n.file)
