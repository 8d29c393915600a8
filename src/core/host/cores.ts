import os from 'node:os';

/** Whether a question, the compiler and Neo4j would slow each other down. The question then goes first. */
export function hasFewCores(): boolean {
  return os.availableParallelism() < 4;
}
