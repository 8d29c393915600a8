// Describes the Files, declarations and externals with these $ids.
UNWIND $ids AS id
MATCH (n:Symbol {id: id}) WHERE visible(n)
RETURN {{describe}} AS node
