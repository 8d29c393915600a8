// A symbol, with its users, what it uses and its parents.
MATCH (symbol:Symbol {id: $id}) WHERE visible(symbol)
OPTIONAL MATCH (symbol)-[edge:USES|EXTENDS|IMPLEMENTS|OVERRIDES]-(other) WHERE visible(edge)
RETURN symbol, edge, other LIMIT 200
