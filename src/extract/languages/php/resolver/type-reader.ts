import type { Namespace } from '../namespaces.ts';
import {
  ANY_ARRAY,
  allOf,
  arrayOf,
  callableOf,
  classOf,
  NEVER,
  NULL,
  objectOf,
  SCALAR,
  STRING,
  type Type,
  UNKNOWN,
  union,
} from './types.ts';

/** What the names in a type mean at one place. */
export interface TypeScope {
  namespace: Pick<Namespace, 'classNamed'>;
  /** Templates and aliases, and `self` and `parent` in a class. */
  named: ReadonlyMap<string, Type>;
}

const NAME = /\\?[\p{L}_][\p{L}\p{N}_\\]*(?:-[a-z]+)*/uy;
const LITERAL = /'[^']*'|"[^"]*"|-?\d[\w.]*/y;
const VARIABLE = /\$[\p{L}\p{N}_]+/uy;
const FIELD = /(?:'([^']*)'|"([^"]*)"|([\w-]+))\s*\??\s*:(?!:)/y;
const MAX_DEPTH = 20;

/** No class can have these names, in any case. */
const RESERVED =
  /^(int|float|bool|string|true|false|null|void|never|mixed|object|array|iterable|callable|self|static|parent)$/i;
const OF_DOCBLOCKS =
  /^(integer|double|boolean|number|numeric|scalar|resource|list|callback|empty|noreturn|\w+(-\w+)+)$/;

/** Reads a type as PHP, PHPDoc, PHPStan or Psalm writes it. What it cannot read is unknown. */
export class TypeReader {
  /** How far it has read. */
  at = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly scope: TypeScope,
    /** Hears of each class that is named, with the end of its name. */
    private readonly onClass?: (fqn: string, end: number) => void,
  ) {}

  get rest(): string {
    return this.text.slice(this.at);
  }

  type(): Type {
    if (this.depth >= MAX_DEPTH) return UNKNOWN;
    this.depth++;
    const options: Type[] = [];
    do {
      const parts = [this.listed()];
      // Before a parameter, `&` passes by reference.
      while (this.take(/&(?!\s*[$.,)])/y)) parts.push(this.listed());
      options.push(parts.length > 1 ? allOf(parts) : (parts[0] as Type));
    } while (this.take(/\|/y));
    this.depth--;
    return union(options);
  }

  /** Goes past a pattern and the spaces before it, if that comes next. */
  take(pattern: RegExp, skipsSpaces = true): RegExpExecArray | null {
    let start = this.at;
    while (skipsSpaces && this.text.charCodeAt(start) <= 32) start++;
    pattern.lastIndex = start;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  private listed(): Type {
    const isNullable = this.take(/\?/y);
    let type = this.single();
    for (let found = this.take(/\[([^\]]*)\]/y, false); found; found = this.take(/\[([^\]]*)\]/y, false))
      type = found[1] ? UNKNOWN : arrayOf(type);
    return isNullable ? union([type, NULL]) : type;
  }

  private single(): Type {
    if (this.take(/\(/y)) return this.grouped();
    if (this.take(/\$this\b/y)) return [{ is: 'static', args: [] }];
    const [literal] = this.take(LITERAL) ?? [];
    if (literal) return /^['"]/.test(literal) ? STRING : SCALAR;
    const [name] = this.take(NAME) ?? this.take(/\*/y) ?? [];
    if (!name || name === '*') return UNKNOWN;
    const word = RESERVED.test(name) ? name.toLowerCase() : name;
    const isKeyword = RESERVED.test(name) || OF_DOCBLOCKS.test(name);
    const known = this.scope.named.get(word);
    const fqn = known || isKeyword ? undefined : this.scope.namespace.classNamed(name);
    if (fqn !== undefined) this.onClass?.(fqn, this.at);
    if (this.take(/::[\w*]+/y, false)) return UNKNOWN;
    if (/^((pure-)?callable|\\?Closure)$/.test(word) && this.take(/\(/y, false)) return this.callable();
    if (/^(array|list|non-empty-\w+|object)$/.test(word) && this.take(/\{/y, false)) {
      const shape = this.shape();
      return word === 'object' ? UNKNOWN : shape;
    }
    const args = this.take(/</y, false) ? this.list(/>/y, () => this.argument()) : [];
    if (fqn !== undefined) return objectOf(fqn, args);
    const [own] = known ?? [];
    if (own && args.length > 0 && (own.is === 'object' || own.is === 'static')) return [{ ...own, args }];
    return known ?? ofKeyword(word, args);
  }

  private grouped(): Type {
    const [parameter] = this.take(/\$(?!this\b)\w+(?=\s+is\b)/y) ?? [];
    let type = parameter ? UNKNOWN : this.type();
    const is = this.take(/is\s(\s*not\s)?/y);
    if (is) {
      const test = this.type();
      const first = this.take(/\?/y) ? this.type() : UNKNOWN;
      const second = this.take(/:/y) ? this.type() : UNKNOWN;
      const [yes, no] = is[1] ? [second, first] : [first, second];
      type = [{ is: 'conditional', subject: parameter ?? type, test, yes, no }];
    }
    return this.take(/\)/y) ? type : UNKNOWN;
  }

  private argument(): Type {
    this.take(/(co|contra)variant\s/y);
    return this.type();
  }

  private callable(): Type {
    const parameters = this.list(/\)/y, () => {
      const type = this.type();
      for (const extra of [/&/y, /\.\.\./y, VARIABLE, /=/y]) this.take(extra);
      return type;
    });
    this.depth++;
    const result = this.depth < MAX_DEPTH && this.take(/:/y) ? this.listed() : UNKNOWN;
    this.depth--;
    return callableOf(result, parameters);
  }

  private shape(): Type {
    let [position, isOpen] = [0, false];
    const fields = this.list(/\}/y, (): [string, Type][] => {
      if (this.take(/\.\.\.(<[^{}]*>)?/y)) {
        isOpen = true;
        return [];
      }
      const key = this.take(FIELD);
      return [[key ? (key[1] ?? key[2] ?? key[3] ?? '') : `${position++}`, this.type()]];
    }).flat();
    return arrayOf(union([...fields.map(([, type]) => type), isOpen ? UNKNOWN : NEVER]), SCALAR, new Map(fields));
  }

  private list<Item>(closing: RegExp, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(closing)) {
      items.push(read());
      if (this.take(/,/y)) continue;
      this.take(closing);
      break;
    }
    return items;
  }
}

export function typeIn(text: string, scope: TypeScope): Type {
  return new TypeReader(text, scope).type();
}

function ofKeyword(word: string, args: readonly Type[]): Type {
  const [key, value] = args.length > 1 ? args : [undefined, args[0]];
  if (word === 'static') return [{ is: 'static', args }];
  if (word === 'null' || word === 'void') return NULL;
  if (/^(never|no-?return)/.test(word)) return NEVER;
  if (/(^|-)(array|list)$/.test(word)) return value ? arrayOf(value, key) : ANY_ARRAY;
  if (word === 'iterable')
    return [...arrayOf(value ?? UNKNOWN, key), ...objectOf('Traversable', [key ?? UNKNOWN, value ?? UNKNOWN])];
  if (/^(class|interface|enum|trait)-string$/.test(word)) return classOf(value ?? UNKNOWN);
  if (/(^|-)string$/.test(word)) return STRING;
  if (/^(pure-)?call(able|back)$/.test(word)) return callableOf(UNKNOWN);
  return /(^|-)(int(eger)?|float|double|bool(ean)?|true|false|number|numeric|scalar|resource|key)(-|$)/.test(word)
    ? SCALAR
    : UNKNOWN;
}
