// Records which $model the vectors in $space come from.
MERGE (m:EmbeddingModel {space: $space})
SET m.id = $model, m.dimensions = $dimensions
