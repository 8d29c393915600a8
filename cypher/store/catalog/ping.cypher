// Shows that the database answers.
RETURN 1 AS one
