import type { ScipDocument } from '../formats/scip.ts';
import type { Descriptor, ScipSymbol } from './symbol.ts';

/** How one indexer's language spells things. */
export interface Dialect {
  language: string;
  /** What columns count when a document does not say. */
  encoding: NonNullable<ScipDocument['encoding']>;
  /** The fqn of the namespace, module or file that a symbol lies in, with what joins a name to it. */
  prefix(namespaces: string[], symbol: ScipSymbol): string;
  /** What a descriptor adds to its owner's fqn. At the top it has no owner. */
  spell(descriptor: Descriptor, isTop: boolean): string;
}

const joined =
  (separator: string) =>
  (namespaces: string[]): string =>
    namespaces.map((name) => name + separator).join('');
const spelled =
  (separator: string): Dialect['spell'] =>
  ({ name, suffix }, isTop) =>
    isTop ? name : (suffix === 'parameter' ? '.' : separator) + name;

const DOTTED: Dialect = { language: 'unknown', encoding: 'utf16', prefix: joined('.'), spell: spelled('.') };

const DIALECTS: Record<string, Dialect> = {
  'scip-php': {
    language: 'php',
    encoding: 'utf8',
    prefix: joined('\\'),
    spell: (descriptor, isTop) => spelled('::')(descriptor, isTop) + (descriptor.suffix === 'method' ? '()' : ''),
  },
  'scip-typescript': { ...DOTTED, language: 'typescript', prefix: typeScriptPrefix },
  'scip-python': { ...DOTTED, language: 'python' },
  'scip-go': {
    ...DOTTED,
    language: 'go',
    encoding: 'utf8',
    prefix: (namespaces) => (namespaces.length > 0 ? `${namespaces.join('/')}.` : ''),
  },
  semanticdb: {
    ...DOTTED,
    language: 'java',
    prefix: (namespaces) => joined('.')(namespaces.filter((name) => name !== '_empty_')),
  },
  'rust-analyzer': {
    language: 'rust',
    encoding: 'utf8',
    prefix: (namespaces, symbol) => joined('::')([symbol.package, ...namespaces]),
    spell: spelled('::'),
  },
};

/** By a symbol's scheme. */
export function dialectOf(scheme: string): Dialect {
  return Object.hasOwn(DIALECTS, scheme) ? (DIALECTS[scheme] as Dialect) : DOTTED;
}

/** The folders and file come first, then any namespaces inside the file. */
function typeScriptPrefix(namespaces: string[]): string {
  const fileAt = namespaces.findIndex((name) => /\.[cm]?[jt]sx?$/.test(name)) + 1;
  return `${namespaces.slice(0, fileAt).join('/')}:${joined('.')(namespaces.slice(fileAt))}`;
}

const CONSTRUCTORS = new Set(['__construct', '__init__', 'constructor']);

export function isConstructor(name: string): boolean {
  return CONSTRUCTORS.has(name);
}

/** A symbol's descriptors as the graph names them, after its leading namespaces. */
export function pathOf({ descriptors, scheme }: ScipSymbol): { namespaces: string[]; path: Descriptor[] } {
  const start = descriptors.findIndex(({ suffix }) => suffix !== 'namespace');
  const namespaces = (start < 0 ? descriptors : descriptors.slice(0, start)).map(({ name }) => name);
  let path = start < 0 ? [] : descriptors.slice(start);
  // Rust's `impl#[Circle][Shape]area().` is a method of Circle. The trait tells it from a namesake.
  if (scheme === 'rust-analyzer' && path[0]?.name === 'impl' && path[1]?.suffix === 'typeParameter') {
    const trait = path[2]?.suffix === 'typeParameter' ? path[2].name : undefined;
    const [member, ...rest] = path.slice(trait === undefined ? 2 : 3);
    path = [
      { name: path[1].name.replace(/<.*/s, ''), suffix: 'type' },
      ...(member ? [{ ...member, tag: trait }, ...rest] : []),
    ];
  }
  return {
    namespaces,
    path: path.map((part) =>
      part.name === '<init>' || part.name === '<constructor>' ? { ...part, name: 'constructor' } : part,
    ),
  };
}

/** scip-php names closures and anonymous classes by a token's offset, and scip-typescript numbers its literals. */
export function isAnonymous({ name, suffix }: Descriptor): boolean {
  return suffix === 'meta' || /^anon-(func|class)-\d+$/.test(name);
}
