/** What a driver needs to reach a database. */
export interface Neo4jConnection {
  uri: string;
  username: string;
  password: string;
  database: string;
}

/** The server that `NEO4J_URI` names, or null when the managed one is wanted. */
export function externalConnection(env: NodeJS.ProcessEnv): Neo4jConnection | null {
  if (!env.NEO4J_URI) return null;
  return {
    uri: env.NEO4J_URI,
    username: env.NEO4J_USERNAME || 'neo4j',
    password: env.NEO4J_PASSWORD ?? '',
    database: env.NEO4J_DATABASE || 'neo4j',
  };
}
