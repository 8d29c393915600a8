// One node records the format version.
CREATE CONSTRAINT lode_store IF NOT EXISTS FOR (s:LodeStore) REQUIRE s.name IS UNIQUE
