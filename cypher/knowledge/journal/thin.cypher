// Deletes up to $limit of a project's events that are from before $time and of no session.
MATCH (e:Event {project: $project}) WHERE e.number > 0 AND e.time < $time AND e.session IS NULL
WITH e LIMIT $limit
DELETE e
RETURN count(*) AS deleted
