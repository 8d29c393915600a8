// Returns the digest of each file's graph, and the notes on their links. No row: $snapshot is not the newest, or there are none.
MATCH (d:Dataset {scope: $scope}) WHERE d.head = $snapshot AND d.linkNotes IS NOT NULL
RETURN d.digests AS digests, d.linkNotes AS notes
