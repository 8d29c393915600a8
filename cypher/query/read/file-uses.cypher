// Lists what the Files with these $ids use of the project's own Files and declarations. No row: $snapshot is no longer
// the newest, so the digests that chose those Files may have been the next one's.
MATCH (d:Dataset {scope: $scope}) WHERE d.head = $snapshot
RETURN COLLECT {
  UNWIND $ids AS id
  MATCH (top:Symbol {id: id}) WHERE visible(top)
  MATCH (top) (()-[down:CONTAINS WHERE down.line IS NOT NULL AND visible(down)]->())* (n)
  MATCH (n)-[r:USES]->(used:Symbol&!Argument) WHERE visible(r) AND NOT used.external
  WITH top, collect(DISTINCT [used.file, used.kind, r.role]) AS uses
  RETURN [top.file, uses]
} AS files
