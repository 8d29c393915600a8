import type { TestProject } from 'vitest/node';
import type { Neo4jConnection } from '../../src/store/neo4j/database.ts';
import { startTestDatabase } from './database.ts';

/** Gives every integration test the same Neo4j, as `inject('neo4j')`. */
export default async function setup(project: TestProject) {
  const { connection, stop } = await startTestDatabase();
  project.provide('neo4j', connection);
  return stop;
}

declare module 'vitest' {
  interface ProvidedContext {
    neo4j: Neo4jConnection;
  }
}
