// Returns the statements that make the indexes again, but for those that come with a constraint or a new database.
SHOW INDEXES YIELD type, owningConstraint, createStatement WHERE owningConstraint IS NULL AND type <> 'LOOKUP'
RETURN createStatement
