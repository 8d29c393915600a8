// Finds the list of a Markdown file's sections.
CREATE INDEX lode_document_file IF NOT EXISTS FOR (n:Document) ON (n.scope, n.file)
