/** What one file says about fixtures, which a test runner hands out by name. It holds no syntax. Places are offsets. */
export interface FileFixtures {
  fixtures: Fixture[];
  tests: Requester[];
  /** What the module's marks ask of all its tests, and each class's of its own. */
  marks: (Marks & { classAt?: number })[];
  /** Fixtures that are asked for in a function's body, or as the value of a parameter. */
  late: LateRequest[];
  /** Its top-level imports. `name` is `*` for all. */
  imports: { module: ModuleName; name: string; local: string; at: number }[];
  /** The modules whose fixtures it offers to every test. */
  plugins: (ModuleName & { at: number })[];
  /** Whether its fixtures serve all the tests in its folder and below. */
  isShared: boolean;
}

export interface ModuleName {
  /** The paths that it may have, the likeliest first. */
  paths: string[];
  /** Its dotted name, unless it is relative. */
  name?: string;
}

export interface Request {
  name: string;
  at: number;
}

export interface Marks {
  /** The fixtures that are used and not passed. */
  used: Request[];
  /** The parameters that something other than a fixture fills. */
  filled: string[];
}

export interface Requester extends Marks {
  /** Of its name. */
  at: number;
  parameters: Request[];
}

export interface Fixture extends Requester {
  /** If it is not asked for by the name that it is bound to. */
  givenName?: string;
  isAutomatic: boolean;
}

export interface LateRequest extends Request {
  /** Of the name of the function that it is in. */
  ownerAt: number;
  /** The name is computed, and this is one of the file's strings. */
  isGuess?: boolean;
}

/** pytest's own fixtures that ask for another, which a project may have replaced. */
export const BUILT_ON = new Map([
  ['tmpdir', 'tmp_path'],
  ['tmp_path', 'tmp_path_factory'],
  ['testdir', 'pytester'],
  ['pytester', 'tmp_path_factory'],
]);
