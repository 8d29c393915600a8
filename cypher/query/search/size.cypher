// Counts the revisions of snapshot $at of scope $layer.
MATCH (revision:Revision {scope: $layer}) WHERE 0 < revision.validFrom <= $at AND revision.validTo > $at
RETURN count(*) AS count
