// Creates the index of one model's vectors. Its default quantization, to one bit, would cost recall.
CYPHER 25
CREATE VECTOR INDEX lode_{{space}} IF NOT EXISTS FOR (n:Revision) ON n.{{space}}
WITH [n.scope, n.validFrom, n.validTo, n.subjectKind, n.subjectPath]
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'scalar'
}}
