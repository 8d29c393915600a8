// Returns the sections with these element ids.
UNWIND $elements AS element
MATCH (section:Section) WHERE elementId(section) = element
RETURN collect([element, section {.id, .file, .title, .text}]) AS found
