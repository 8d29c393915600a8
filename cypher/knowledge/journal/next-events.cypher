// Lists the $limit events that follow number $after.
MATCH (e:Event {project: $project}) WHERE e.number > $after
WITH e ORDER BY e.project, e.number LIMIT $limit
RETURN collect(properties(e)) AS events, timestamp() AS now
