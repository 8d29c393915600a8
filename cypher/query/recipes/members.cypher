// The declarations that a symbol holds.
MATCH (symbol:Symbol {id: $id}) WHERE visible(symbol)
MATCH (symbol)-[holds:CONTAINS]->(member:Symbol) WHERE visible(holds)
RETURN symbol, holds, member LIMIT 200
