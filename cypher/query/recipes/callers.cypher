// What calls a symbol, and what calls those.
MATCH (symbol:Symbol {id: $id}) WHERE visible(symbol)
MATCH chain = (symbol) (()<-[use:USES {role: 'call'} WHERE visible(use)]-()){1,2} ()
RETURN chain LIMIT 200
