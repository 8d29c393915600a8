// Notes that a snapshot was found behind its source. No row: that was known.
MATCH (s:Snapshot {scope: $scope, number: $number})
SET s.locked = true
REMOVE s.locked
WITH s WHERE s.staleAt IS NULL
SET s.staleAt = timestamp()
RETURN s.number AS number
