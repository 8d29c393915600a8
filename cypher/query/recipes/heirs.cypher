// The types that extend or implement a symbol, at any depth.
MATCH (symbol:Symbol {id: $id}) WHERE visible(symbol)
MATCH chain = (symbol) (()<-[edge:EXTENDS|IMPLEMENTS WHERE visible(edge)]-()){1,20} ()
RETURN chain LIMIT 200
