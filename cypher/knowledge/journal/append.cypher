// Stores $events under the project's next numbers.
{{journal}}
WITH j, j.events AS last
SET j.events = last + size($events)
WITH last
UNWIND range(0, size($events) - 1) AS at
CREATE (e:Event)
SET e = $events[at], e.project = $project, e.number = last + at + 1, e.time = timestamp()
