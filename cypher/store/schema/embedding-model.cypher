// One node names the model of a vector property.
CREATE CONSTRAINT lode_embedding_model IF NOT EXISTS FOR (m:EmbeddingModel) REQUIRE m.space IS UNIQUE
