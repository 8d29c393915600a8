// Lists the element ids of the passages that came after snapshot $reached, up to $head, and have no vector in $space.
// Those of the newest snapshots come first.
MATCH (passage:Revision {scope: $scope}) WHERE $reached < passage.validFrom <= $head
  AND passage.gistHash IS NOT NULL AND passage[$space] IS NULL
WITH passage ORDER BY passage.validTo DESC, passage.validFrom DESC
RETURN collect(elementId(passage)) AS found
