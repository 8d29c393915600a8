// Notes that the commits with $keys have all their links to the symbols of $scope.
UNWIND $keys AS key
MATCH (c:Memo {key: key}) WHERE NOT $scope IN coalesce(c.linkedIn, [])
SET c.linkedIn = coalesce(c.linkedIn, []) + $scope
