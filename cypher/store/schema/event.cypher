// Finds a project's events after a number.
CREATE INDEX lode_event IF NOT EXISTS FOR (e:Event) ON (e.project, e.number)
