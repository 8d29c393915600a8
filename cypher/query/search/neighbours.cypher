// Lists, for each symbol in $ids, up to $limit that use it in one of $roles, and up to $limit that it uses so.
UNWIND $ids AS id
MATCH (n:Symbol {id: id}) WHERE visible(n)
RETURN collect([
  id,
  COLLECT {
    MATCH (n)<-[use:USES]-(other) WHERE visible(use) AND use.role IN $roles
    MATCH (other)-[has:HAS_REVISION]->(passage) WHERE visible(has) AND passage.subjectId IS NOT NULL
    RETURN {{candidate}} LIMIT $limit
  },
  COLLECT {
    MATCH (n)-[use:USES]->(other) WHERE visible(use) AND use.role IN $roles
    MATCH (other)-[has:HAS_REVISION]->(passage) WHERE visible(has) AND passage.subjectId IS NOT NULL
    RETURN {{candidate}} LIMIT $limit
  }
]) AS found
