// Lists the parameters and locals with these $names. Values have no index, so this scans the project's $label.
MATCH (n:$($label)) WHERE n:Value AND n.name IN $names AND n.detail IN ['parameter', 'local'] AND visible(n)
RETURN [n.id] AS node
