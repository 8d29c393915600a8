// Lists the files whose text, in lower case, holds $text.
CALL () {
  MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND n:File
  MATCH (n)-[has:HAS_REVISION]->(revision) WHERE visible(has)
  RETURN n.file AS file, revision.text AS text
  UNION ALL
  MATCH (n:Document) WHERE n.file IS NOT NULL AND visible(n)
  RETURN n.file AS file, n.text AS text
}
WITH file, text WHERE text IS NOT NULL AND ($text = '' OR toLower(text) CONTAINS $text)
RETURN collect(DISTINCT file) AS files
