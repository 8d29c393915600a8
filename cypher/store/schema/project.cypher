// Two services that create one project get one node.
CREATE CONSTRAINT lode_project IF NOT EXISTS FOR (p:Project) REQUIRE p.id IS UNIQUE
