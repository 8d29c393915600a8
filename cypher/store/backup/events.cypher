// Streams a project's events up to number $last.
MATCH (e:Event {project: $project}) WHERE 0 < e.number <= $last
RETURN properties(e) AS event
