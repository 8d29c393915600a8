// Lists the ids of the base's symbols that an overlay hides at $snapshot.
MATCH (n:Symbol {scope: $baseScope}) WHERE n.name IS NOT NULL AND n[$hiddenKey] <= $snapshot
RETURN collect(n.id) AS ids
