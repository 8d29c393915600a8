// Describes the sections with these $ids. Their lines are kept by their Document.
UNWIND $ids AS id
MATCH (section:Section {id: id}) WHERE visible(section)
MATCH (document:Document {file: section.file}) WHERE visible(document)
WITH section, [at IN range(0, size(document.lines) - 1) WHERE document.sections[at] = id | document.lines[at]][0] AS line
RETURN collect([section.id, section {.anchor, .title, .text, line}]) AS found
