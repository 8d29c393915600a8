// A number is published once in a dataset.
CREATE CONSTRAINT lode_snapshot IF NOT EXISTS FOR (s:Snapshot) REQUIRE (s.scope, s.number) IS UNIQUE
