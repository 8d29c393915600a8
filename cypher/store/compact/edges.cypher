// Streams every edge.
MATCH (source)-[r]->(target)
RETURN elementId(source) AS source, type(r) AS type, elementId(target) AS target, properties(r) AS properties
