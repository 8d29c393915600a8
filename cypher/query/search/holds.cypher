// Returns a row if any passage's path lies between $from and $to.
MATCH (passage:Revision) WHERE visible(passage) AND $from <= passage.subjectPath < $to
RETURN true AS holds LIMIT 1
