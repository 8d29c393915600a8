// Lists the revisions that came after snapshot $reached, up to $head, and have no passage: each one's element id,
// interval and file, and its symbol's id unless it is a section.
MATCH (revision:Revision {scope: $scope}) WHERE $reached < revision.validFrom <= $head AND revision.gistHash IS NULL
OPTIONAL MATCH (revision)<-[:HAS_REVISION]-(symbol)
RETURN collect([
  elementId(revision), revision.validFrom, revision.validTo, coalesce(symbol.file, revision.file), symbol.id
]) AS found
