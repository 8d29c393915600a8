// A project has one journal.
CREATE CONSTRAINT lode_journal IF NOT EXISTS FOR (j:Journal) REQUIRE j.project IS UNIQUE
