// The commits that changed a symbol on any branch, and what is remembered about it now.
MATCH (symbol:Symbol {id: $id}) WHERE visible(symbol)
MATCH (symbol)<-[edge:CHANGED|ABOUT]-(memo) WHERE memo.until > timestamp()
RETURN symbol, edge, memo LIMIT 200
