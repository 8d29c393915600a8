// Describes the Files, declarations, Arguments and externals with these $names, whose fqn holds all $words.
UNWIND $names AS name
MATCH (n:Symbol {name: name}) WHERE visible(n) AND all(word IN $words WHERE n.fqn CONTAINS word)
RETURN {{describe}} AS node
