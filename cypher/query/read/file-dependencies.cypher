// Lists the pairs of files of which one has ever used the other, each with an interval of the snapshots of $scope in
// which it did. An overlay also has those of $baseSnapshot, until it hides them.
MATCH (n:Symbol) WHERE n.scope IN $scopes AND n.name IS NOT NULL AND NOT n:Argument
MATCH (n)-[r:USES]->(used:!Argument) WHERE used.file <> n.file
WITH n.file AS user, used.file AS used, CASE
  WHEN r.scope = $scope THEN [r.validFrom, r.validTo]
  WHEN r.scope IN $scopes AND r.validFrom <= $baseSnapshot < r.validTo THEN [0, coalesce(r[$hiddenKey], $open)]
END AS interval
WHERE interval IS NOT NULL
RETURN collect(DISTINCT [user, used, interval[0], interval[1]]) AS dependencies
