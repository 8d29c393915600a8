// Returns the id and element id of each Document that $snapshot holds for the paths in $ids, and of its Sections.
UNWIND $ids AS file
MATCH (document:Document {file: file}) WHERE visible(document)
CALL (document) {
  RETURN document AS n
  UNION ALL
  UNWIND document.sections AS id
  MATCH (n:Section {id: id}) WHERE visible(n) RETURN n
}
RETURN collect([n.id, elementId(n)]) AS found
