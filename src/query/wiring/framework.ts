import { append } from '../../core/collections.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import type { Call } from './call.ts';
import type { Value } from './values.ts';

/** What a call means. Its result, if it gives one, is the value of the call. */
// biome-ignore lint/suspicious/noConfusingVoidType: most rules only record something.
export type Rule = (call: Call) => Value | undefined | void;

/** The table of one framework or library. Each file in `frameworks/` exports one, and the build lists them. */
export interface Framework {
  /** A file that imports one of these is read. The names are those of `packagesIn`. */
  packages?: string[];
  /** If it is set, only a file whose text matches is. */
  hint?: RegExp;
  /** So is a file that uses one of these names without an import. */
  globals?: string[];
  /** Further files to read. */
  starts?(reader: GraphReader): Promise<string[]>;
  /** The source files that its settings make routes of. `paths` are those of all Files. */
  configured?(reader: GraphReader, paths: readonly string[]): Promise<Placed[]>;
  /** The ways of making routes that no rule reads, in a project with such `sources`. A file is a gap if it holds the `word` and fits. */
  unread?: { sources: RegExp; ways: { word: string; file: RegExp; text: RegExp }[] };
  /** Whether it only makes requests. Its files are then read only when someone asks who requests a route. */
  isClient?: boolean;
  /** Whether most projects have its signs, as they have emitters. Fewer questions then wait for its files. */
  isCommon?: boolean;
  /** Whether a request goes to the first route that fits. Otherwise it goes to the closest. */
  takesFirst?: boolean;
  /**
   * By what is called, as a dotted path from its package: `express.Router`. Braces list alternatives, and `()` is the result
   * of a call that has no rule. Other kinds of key exist:
   *
   * - `type fastapi.FastAPI` is for a parameter or field that is only known by that type.
   * - `axios.defaults.baseURL=` is for an assignment.
   * - `any call` is for each call that no rule is for.
   * - `record provide` is for an object literal with that key, and `variable urlpatterns` for a variable of a file.
   */
  rules?: Record<string, Rule>;
  /** For the files whose place makes them routes. The rule gets the file's exports as named operands. */
  files?: {
    pattern: RegExp;
    /** If it is set, the project must have such a file too. */
    beside?: RegExp;
    /** Without that file, it is enough that the nearest `package.json` names this package, or that there is none. */
    dependency?: string;
    rule: (call: Call, match: RegExpExecArray) => void;
  }[];
}

/** Its rule gets the file's exports as named operands. */
export interface Placed {
  file: string;
  rule(call: Call): void;
}

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
export const VERBS = '{get,post,put,patch,delete,head,options}';

/** The rules of some frameworks, by their keys. */
export class Rules {
  private readonly rules = new Map<string, { rule: Rule; framework: Framework }[]>();
  /** All that a key starts with, up to a dot. */
  private readonly starts = new Set<string>();

  constructor(frameworks: readonly Framework[]) {
    for (const framework of frameworks)
      for (const [pattern, rule] of Object.entries(framework.rules ?? {}))
        for (const key of expanded(pattern)) {
          append(this.rules, key, { rule, framework });
          const path = key.replace(/^type /, '');
          for (const { index } of `${path}.`.matchAll(/[.(]/g)) this.starts.add(path.slice(0, index));
        }
  }

  get(key: string): readonly { rule: Rule; framework: Framework }[] | undefined {
    return this.rules.get(key);
  }

  /** Whether a rule is for this path or for something in it. */
  knows(path: string): boolean {
    return this.starts.has(path);
  }
}

function expanded(pattern: string): string[] {
  const [, before, options, after] = /^(.*?)\{([^{}]*)\}(.*)$/.exec(pattern) ?? [];
  return options === undefined ? [pattern] : options.split(',').flatMap((option) => expanded(before + option + after));
}
