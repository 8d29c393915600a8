// Lists the first $limit events after number $after that are of $session and among $types, where null matches all.
MATCH (e:Event {project: $project}) WHERE e.number > $after
  AND ($session IS NULL OR e.session = $session) AND ($types IS NULL OR e.type IN $types)
WITH e ORDER BY e.number
WITH collect(e) AS found
RETURN size(found) AS total, [e IN found[..$limit] | properties(e)] AS events
