// Deletes every version of the record with $key, and its vectors. A new epoch has every service read the rest again.
// The id of an observation is noted, so that no copy brings it back.
{{journal}}
SET j.epoch = randomUUID(), j.erased = coalesce(j.erased, []) + $observations
WITH j
CALL () { MATCH (v:MemoVector {project: $project}) WHERE v.key IS NOT NULL AND v.memo = $key DELETE v }
MATCH (m:Memo {key: $key})
DETACH DELETE m
