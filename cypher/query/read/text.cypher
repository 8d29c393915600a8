// Returns the text of each of the $files as it was indexed. They come as pairs of a path and the id of its File.
UNWIND $files AS wanted
CALL (wanted) {
  MATCH (file:Symbol {id: wanted[1]})-[has:HAS_REVISION]->(revision) WHERE visible(file) AND visible(has)
  RETURN revision.text AS text
  UNION ALL
  MATCH (document:Document {file: wanted[0]}) WHERE visible(document)
  RETURN document.text AS text
}
WITH wanted, text WHERE text IS NOT NULL
RETURN wanted[0] AS file, text
