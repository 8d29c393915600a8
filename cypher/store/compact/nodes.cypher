// Streams every node.
MATCH (n)
RETURN elementId(n) AS element, labels(n) AS labels, properties(n) AS properties
