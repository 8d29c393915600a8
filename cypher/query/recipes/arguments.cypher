// Each call of a symbol, with the Values that it is given.
MATCH (symbol:Symbol {id: $id}) WHERE visible(symbol)
MATCH chain = (symbol)<-[calls:CALLS]-(:Call)-[given:ARGUMENT]->() WHERE visible(calls) AND visible(given)
RETURN chain LIMIT 200
