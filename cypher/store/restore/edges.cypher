// Creates $rows, each a source's element id, a type, a target's element id and properties.
CYPHER replan=skip
UNWIND $rows AS row
MATCH (source) WHERE elementId(source) = row[0]
MATCH (target) WHERE elementId(target) = row[2]
CREATE (source)-[r:$(row[1])]->(target)
SET r = row[3]
