// Returns the statements that make the constraints again.
SHOW CONSTRAINTS YIELD createStatement
RETURN createStatement
