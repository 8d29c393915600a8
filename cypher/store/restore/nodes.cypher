// Creates $rows, each some labels and properties, and returns their element ids in order.
CYPHER replan=skip
UNWIND $rows AS row
CREATE (n:$(row[0]))
SET n = row[1]
RETURN collect(elementId(n)) AS elements
