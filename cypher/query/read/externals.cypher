// Describes the externals.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND n.external
RETURN {{describe}} AS node
