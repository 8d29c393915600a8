import { LodeError } from '../../core/errors.ts';

/** What is wrong with an input, found by code that does not know the file's name. */
export class Malformed extends Error {
  constructor(
    readonly problem: string,
    /** The place in the data, such as `nodes[3].range`. */
    readonly path = '',
  ) {
    super(path ? `${path} ${problem}` : `it ${problem}`);
  }
}

/** Puts a step in front of an error's path. Paths are built on the way out, so good input pays nothing for them. */
export function under(step: string, error: unknown): unknown {
  if (!(error instanceof Malformed)) return error;
  return new Malformed(error.problem, error.path ? `${step}.${error.path}` : step);
}

/** Runs a reader and gives its complaints the name of the file. */
export async function reading<T>(name: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    throw new LodeError('BAD_INPUT', `Cannot read ${name}: ${error.message}.`);
  }
}
