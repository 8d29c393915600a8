// Lists the best $limit passages for a full-text query, each with its terms in the $fields.
{{matches}}
WITH passage LIMIT $limit
RETURN collect([{{candidate}}, [key IN $fields | passage[key]]]) AS found
