// Finds a record's vector.
CREATE CONSTRAINT lode_memo_vector IF NOT EXISTS FOR (v:MemoVector) REQUIRE (v.project, v.key) IS UNIQUE
