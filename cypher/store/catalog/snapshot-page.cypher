// Counts a dataset's snapshots from number $first to $last and from time $since to $until, and returns those from place
// $start up to $end among them, oldest first. $session keeps those that it made, and the $named ones.
MATCH (s:Snapshot {scope: $scope}) WHERE $first <= s.number <= $last AND $since <= s.time <= $until
  AND ($session IS NULL OR s.session = $session OR s.number IN $named)
WITH s ORDER BY s.number
WITH collect(s) AS found
RETURN size(found) AS total, [s IN found[toInteger($start)..toInteger($end)] | properties(s)] AS snapshots
