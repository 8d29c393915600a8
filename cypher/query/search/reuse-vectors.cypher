// Gives each of these passages the vector in $space of any other with the same embedding text, and lists those that still lack one.
UNWIND $elements AS element
MATCH (passage:Revision) WHERE elementId(passage) = element AND passage.gist IS NOT NULL AND passage[$space] IS NULL
WITH element, passage, head(COLLECT {
  MATCH (twin:Revision {gistHash: passage.gistHash}) WHERE twin[$space] IS NOT NULL RETURN twin[$space] LIMIT 1
}) AS values
CALL (passage, values) {
  WITH passage WHERE values IS NOT NULL
  CALL db.create.setNodeVectorProperty(passage, $space, values)
}
RETURN collect(CASE WHEN values IS NULL THEN [element, passage.gist] END) AS found
