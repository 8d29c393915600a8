// Stores vectors in $space. Each of $rows is an element id, the embedding text that it had, and that embedding text's vector.
UNWIND $rows AS row
MATCH (passage:Revision) WHERE elementId(passage) = row[0] AND passage.gist = row[1]
CALL db.create.setNodeVectorProperty(passage, $space, row[2])
