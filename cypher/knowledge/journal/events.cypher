// Lists the first $limit events after number $after that are of $session and among $types, where null matches all.
// With $newest, it lists the last ones.
MATCH (e:Event {project: $project}) WHERE e.number > $after
  AND ($session IS NULL OR e.session = $session) AND ($types IS NULL OR e.type IN $types)
WITH e ORDER BY e.number
WITH collect(e) AS found
WITH found, CASE WHEN $newest AND size(found) > $limit THEN size(found) - $limit ELSE 0 END AS first
RETURN size(found) AS total, [e IN found[first..first + $limit] | properties(e)] AS events
