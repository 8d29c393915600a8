// Counts the revisions of snapshot $at of scope $layer that lack the $property.
MATCH (d:Dataset {scope: $layer})
WITH coalesce(d['reached_' + $property], 0) AS reached WHERE reached < $at
MATCH (revision:Revision {scope: $layer}) WHERE reached < revision.validFrom <= $at
  AND revision.validTo > $at AND revision[$property] IS NULL
RETURN count(*) AS count
