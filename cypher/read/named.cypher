// Describes the Files, declarations, Arguments and externals with these $names.
UNWIND $names AS name
MATCH (n:Symbol {name: name}) WHERE visible(n)
RETURN {{describe}} AS node
