// Under the journal's lock, ends each of the $ended versions, given as [key, since, until], and creates the $added ones.
MATCH (j:Journal {project: $project})
SET j.changes = j.changes + 1
WITH j
CALL (j) {
  UNWIND $ended AS row
  MATCH (m:Memo {key: row[0]}) WHERE m.since = row[1]
  SET m.until = row[2], m.serial = j.changes
}
UNWIND $added AS properties
CREATE (m:Memo:$(properties.kind))
SET m = properties, m.project = $project, m.serial = j.changes
