// A scope belongs to one dataset.
CREATE CONSTRAINT lode_dataset IF NOT EXISTS FOR (d:Dataset) REQUIRE d.scope IS UNIQUE
