// Lists the names of the project's own Files and declarations.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND NOT n.external AND NOT n:Argument
RETURN collect(DISTINCT n.name) AS names
