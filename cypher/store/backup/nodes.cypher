// Streams the nodes that the datasets in $scopes hold in any snapshot, less the properties that match $derived.
MATCH (n:$($label)) WHERE n.scope IN $scopes AND n.validFrom IS NOT NULL
RETURN elementId(n) AS element, [label IN labels(n) WHERE NOT label CONTAINS ':'] AS labels,
  [key IN keys(n) WHERE NOT key =~ $derived | [key, n[key]]] AS entries
