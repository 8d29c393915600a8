// Stores $rows, each an element id, a property and its vector, in half the room that a list of numbers would take.
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row[0]
CALL db.create.setNodeVectorProperty(n, row[1], row[2])
