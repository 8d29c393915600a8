// What a symbol calls.
MATCH (symbol:Symbol {id: $id}) WHERE visible(symbol)
MATCH (symbol)-[use:USES {role: 'call'}]->(callee) WHERE visible(use)
RETURN symbol, use, callee LIMIT 200
