// Lists the ids of the project's own Files.
MATCH (n:Symbol) WHERE n.name IS NOT NULL AND visible(n) AND n:File AND NOT n.external
RETURN n.id AS id
