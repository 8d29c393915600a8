const BRAND: unique symbol = Symbol.for('lodegraph.error');

/** A failure that the user can act on. Its message names the cause and, where there is one, the fix. */
export class LodeError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Extra keys for `--json` output and GraphQL's `extensions`. */
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  /** The command line's bundle has a copy of this class, and must know the errors of the modules that it loads. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a user's subclass inherits this test
    return this === LodeError ? value instanceof Error && BRAND in value : super[Symbol.hasInstance](value);
  }

  get [BRAND](): true {
    return true;
  }
}

/** Every error code, with the exit status that the CLI gives it. */
export const EXIT_STATUS = {
  NOT_FOUND: 1,
  AMBIGUOUS: 1,
  NOT_INDEXED: 1,
  REFUSED: 1,
  FORBIDDEN: 1,
  RATE_LIMITED: 1,
  TOO_LARGE: 1,
  CONFLICT: 1,
  PROJECT_TAKEN: 1,
  DATASET_TAKEN: 1,
  TIMEOUT: 1,
  INTERNAL: 1,
  BAD_INPUT: 2,
  UNAUTHENTICATED: 3,
  UNAVAILABLE: 3,
  BUSY: 3,
} as const;

export type ErrorCode = keyof typeof EXIT_STATUS;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Why a file could not be used, without the call and path that Node adds after a comma. */
export function reasonOf(error: unknown): string {
  return messageOf(error).split(',')[0] as string;
}

export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | null)?.code;
}

/** What `read` gives, or undefined if it throws. For a file that may be missing, unreadable or a broken link. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
