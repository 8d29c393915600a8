// Returns those of these pending bodies that are still there.
UNWIND $elements AS element
MATCH (b:PendingBodies) WHERE elementId(b) = element AND b.scope = $scope
RETURN element, b.ends AS ends, b.packed AS packed
