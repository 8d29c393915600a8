// An id belongs to one session of a project.
CREATE CONSTRAINT lode_session IF NOT EXISTS FOR (s:Session) REQUIRE (s.project, s.id) IS UNIQUE
