export type Suffix = 'namespace' | 'type' | 'term' | 'meta' | 'macro' | 'method' | 'parameter' | 'typeParameter';

export interface Descriptor {
  name: string;
  suffix: Suffix;
  /** Tells overloads apart. */
  tag?: string;
}

export interface ScipSymbol {
  scheme: string;
  package: string;
  descriptors: Descriptor[];
  /** The symbol with `.` for its version, which changes from commit to commit. */
  versionless: string;
}

const MAX_DESCRIPTORS = 200;
const HEAD = /^((?:[^ ]| {2})+) ((?:[^ ]| {2})+) ((?:[^ ]| {2})+) (?:[^ ]| {2})+ /;
// scip-php escapes nothing, so a plain name is whatever holds no punctuation of the grammar.
const NAME = '(`(?:[^`]|``)*`|[^/#.:!()[\\]`]*)';
const DESCRIPTOR = new RegExp(`\\(${NAME}\\)(?!\\.)|\\[${NAME}\\]|${NAME}(?:([/#.:!])|\\(([^()]*)\\)\\.)`, 'y');
const SUFFIXES: Record<string, Suffix> = { '/': 'namespace', '#': 'type', '.': 'term', ':': 'meta', '!': 'macro' };

/** Parses a global symbol. Anything else, a `local N` included, gives undefined. */
export function parseSymbol(text: string): ScipSymbol | undefined {
  const head = isLocal(text) || text.length > 20_000 ? null : HEAD.exec(text);
  if (!head) return undefined;
  const descriptors: Descriptor[] = [];
  for (DESCRIPTOR.lastIndex = head[0].length; DESCRIPTOR.lastIndex < text.length; ) {
    const match = DESCRIPTOR.exec(text);
    if (!match || descriptors.length === MAX_DESCRIPTORS) return undefined;
    const [, parameter, typeParameter, name = '', mark, tag] = match;
    if (parameter !== undefined) descriptors.push({ name: unquote(parameter), suffix: 'parameter' });
    else if (typeParameter !== undefined) descriptors.push({ name: unquote(typeParameter), suffix: 'typeParameter' });
    else
      descriptors.push({
        name: unquote(name),
        suffix: mark ? (SUFFIXES[mark] as Suffix) : 'method',
        tag: tag || undefined,
      });
  }
  if (descriptors.length === 0) return undefined;
  const [scheme = '', , name = ''] = head.slice(1).map((part) => (part === '.' ? '' : part.replaceAll('  ', ' ')));
  return {
    scheme,
    package: name,
    descriptors,
    versionless: `${head[1]} ${head[2]} ${head[3]} . ${text.slice(head[0].length)}`,
  };
}

export function isLocal(symbol: string): boolean {
  return symbol.startsWith('local ');
}

/** Identifies a path of descriptors, without its package. */
export function keyOf(descriptors: readonly Descriptor[]): string {
  let key = '';
  for (const { name, suffix, tag } of descriptors) key += `${name}\0${suffix}${tag ?? ''}\0`;
  return key;
}

function unquote(name: string): string {
  return name.startsWith('`') ? name.slice(1, -1).replaceAll('``', '`') : name;
}
