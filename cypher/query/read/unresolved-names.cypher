// Lists every name that has references without a known target.
MATCH (n:Unresolved) WHERE n.id IS NOT NULL AND visible(n)
RETURN collect(n.name) AS names
