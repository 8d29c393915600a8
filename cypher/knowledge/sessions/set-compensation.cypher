// Records how the compensation went that the move to $version started.
MATCH (:Session {project: $project, id: $id})-[:LOGGED]->(m {version: $version})
SET m.compensation = $compensation
