// Takes the journal's lock, and returns the last version of each of $keys. No row: $scope is being removed.
{{journal}}
WITH j WHERE $scope IS NULL OR EXISTS { (d:Dataset {scope: $scope}) WHERE d.head > 0 }
RETURN timestamp() AS now, COLLECT {
  UNWIND $keys AS key
  CALL (key) { MATCH (m:Memo {key: key}) RETURN m ORDER BY m.since DESC LIMIT 1 }
  RETURN properties(m)
} AS records
