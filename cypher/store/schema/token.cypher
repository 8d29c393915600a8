// A token is found by the hash of its secret.
CREATE CONSTRAINT lode_token IF NOT EXISTS FOR (t:Token) REQUIRE t.hash IS UNIQUE
