import { distance } from 'fastest-levenshtein';
import { compareText, groupBy } from '../core/collections.ts';
import { LodeError } from '../core/errors.ts';
import type { QueryResolveArgs, SymbolList } from '../core/generated/answers.ts';
import { boundedName, isBodyId, isNodeId } from '../core/graph/ids.ts';
import { Lines } from '../core/graph/lines.ts';
import type { NodeId } from '../core/graph/model.ts';
import { type GraphNode, NODE_KINDS, type NodeKind } from '../core/graph/model.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { pageOf } from '../core/page.ts';
import { listed } from '../core/wording.ts';
import { rulesOf } from '../extract/languages/all.ts';
import { isScript } from '../workspace/files/kinds.ts';
import { requirementsOf } from './libraries/libraries.ts';
import { listFilter } from './list-filter.ts';
import { mainParts } from './parts.ts';
import { foldersNamed, pathFilter } from './path-filter.ts';
import { meantAmong } from './possible/outlined.ts';
import { handlersNamed } from './routes.ts';
import { byPlace, isMember, isType, summaryOf } from './symbols.ts';
import { isTitled } from './test-files.ts';
import { metaOf, type View } from './view.ts';

const MAX_QUERY = 2000;
const MAX_SUGGESTIONS = 5;
const MAX_CANDIDATES = 50;
const AT_LINE = /^(.+?\.\w+):(\d+)(?::\d+)?$/;
const IN_FILE = /^([^:]+\.\w+):(?!:)(\D.*)$/;
/** `Cart#total`. A section of a document follows a file's extension instead. */
const MEMBER_AFTER_HASH = /^((?:\w+::)*[A-Z]\w*)#(?=[^\s#]+$)/;
const BOUNDARY = /[.:/\\]/;
/** Several words, other than a route, or something in a file. */
const AS_TITLE = /^(?![A-Z]+ \/).*\s|\.\w+:/;

/** How a user names a symbol. Every field that takes one has these arguments. */
export type SymbolQuery = Pick<QueryResolveArgs, 'symbol' | 'kind' | 'path'>;

/** A page of the nodes that a query names. */
export async function resolve(view: View, query: QueryResolveArgs): Promise<SymbolList> {
  const [found, isListed] = await Promise.all([findSymbols(view, query), listFilter(view, query)]);
  return { ...pageOf(found.filter(isListed), query), meta: await metaOf(view, 'references') };
}

/** The one node that a query, or a name alone, stands for. `path` breaks a tie. */
export async function findSymbol(
  view: View,
  named: SymbolQuery | string,
  narrow = (found: GraphNode[]): GraphNode[] => found,
): Promise<GraphNode> {
  const query = typeof named === 'string' ? { symbol: named, kind: undefined, path: undefined } : named;
  const matches = preferPath(view, query, narrow(await findSymbols(view, { ...query, path: undefined })));
  const found = await mainParts(view.reader, matches);
  if (found.length === 1) return found[0] as GraphNode;
  throw ambiguity(query, found);
}

/** Those of the matches that lie in the query's `path`, if any do. A definition stands for its prototypes. */
export function preferPath(view: View, { path, symbol }: SymbolQuery, matches: GraphNode[]): GraphNode[] {
  const isInPath = pathFilter(path, view.packages);
  const near = matches.filter(({ file }) => isInPath(file));
  return meantAmong(near.length > 0 ? near : matches, symbol);
}

export function ambiguity({ symbol }: SymbolQuery, matches: GraphNode[]): LodeError {
  const message = `"${symbol}" matches ${matches.length} symbols. Pick one by its fqn, its file:line, or --kind.`;
  return new LodeError('AMBIGUOUS', message, {
    query: symbol,
    candidates: matches.slice(0, MAX_CANDIDATES).map(summaryOf),
  });
}

/** Every node that a query names, from the first rank that has any. None is an error that suggests near names. */
export async function findSymbols(view: View, query: SymbolQuery): Promise<GraphNode[]> {
  const text = textOf(query.symbol);
  if (text === '' || text.length > MAX_QUERY)
    throw new LodeError('BAD_INPUT', `A symbol is named by 1 to ${MAX_QUERY} characters.`);
  const kind = query.kind ? parseKind(query.kind) : undefined;
  const isInPath = pathFilter(query.path, view.packages);
  const fits = (node: GraphNode): boolean => (!kind || node.kind === kind) && isInPath(node.file);
  const handlers = (await handlersNamed(view, text))?.filter(fits) ?? [];
  const exact = handlers.length > 0 ? handlers : await match(view.reader, text, fits);
  const found = exact.length > 0 ? exact : await matchLoosely(view.reader, text, fits);
  for (const { file } of found) view.subjects?.push(file);
  if (found.length > 0) return found.sort(byPlace);
  const suggestions = await suggest(view.reader, text);
  // Where a language ignores the case of names, so does a lookup, as in kloc-cli.
  const inAnyCase = suggestions.filter((fqn) => endsWith(fqn.toLowerCase(), text.toLowerCase()));
  const caseless = (await Promise.all(inAnyCase.map((fqn) => match(view.reader, fqn, fits))))
    .flat()
    .filter(({ file }) => rulesOf(file).ignoresCase);
  if (caseless.length > 0) return caseless.sort(byPlace);
  await refuseOtherNames(view, text);
  const where = view.isPast ? ` in snapshot ${view.snapshot} of ${view.dataset}` : '';
  throw new LodeError('NOT_FOUND', `Symbol not found${where}`, {
    query: query.symbol,
    suggestions,
    meta: await metaOf(view, 'declarations'),
  });
}

/** A folder, a package or a library is no symbol, and the error says what to ask about it. */
async function refuseOtherNames({ reader, packages }: View, text: string): Promise<void> {
  const files = await reader.files();
  const isPath = files.some((file) => file !== text && pathFilter(text, packages)(file));
  if (!isPath && (await requirementsOf(reader)).some(({ name }) => name === text))
    throw new LodeError('NOT_FOUND', `${text} is a library, and no symbol. For its users, run: lode usages ${text}`, {
      library: text,
    });
  const [folder, ...others] = isPath ? [text] : foldersNamed(files, text);
  const also = others.length > 0 ? ` It is also the name of ${listed(others, MAX_SUGGESTIONS)}.` : '';
  if (folder !== undefined)
    throw new LodeError(
      'NOT_FOUND',
      `${text} is a folder or package, and no symbol.${also} For its map, run: lode overview ${folder}`,
      others.length > 0 ? {} : { folder },
    );
}

/** Matches a query against nodes that no one snapshot holds. `load` gives those with any of some names or ids. */
export async function findAmong(
  query: SymbolQuery,
  load: (wanted: { names?: string[]; ids?: NodeId[] }) => Promise<GraphNode[]>,
): Promise<GraphNode[]> {
  const text = textOf(query.symbol);
  const kind = query.kind ? parseKind(query.kind) : undefined;
  const found = isNodeId(text)
    ? await load({ ids: [text] })
    : (await load({ names: namesIn(text) })).filter((node) => isCalled(node, text));
  return best(
    found.filter((node) => !kind || node.kind === kind),
    text,
  );
}

/** The project's own Files and declarations that a text is the id, the line, the fqn or the end of the fqn of. */
export async function declarationsNamed(reader: GraphReader, symbol: string): Promise<GraphNode[]> {
  const text = textOf(symbol);
  const isOwn = ({ id, file }: GraphNode): boolean => file !== null && !isBodyId(id);
  if (!isNodeId(text) && !AT_LINE.test(text))
    return (await reader.named(namesIn(text), wordsIn(text))).filter((node) => isOwn(node) && isCalled(node, text));
  return match(reader, text, isOwn).catch((error) =>
    error instanceof LodeError && error.code === 'NOT_FOUND' ? [] : Promise.reject(error),
  );
}

export function parseKind(text: string): NodeKind {
  const kind = NODE_KINDS.find((known) => known.toLowerCase() === text.toLowerCase());
  if (!kind) throw new LodeError('BAD_INPUT', `"${text}" is not a kind. The kinds are ${NODE_KINDS.join(', ')}.`);
  return kind;
}

function textOf(symbol: string): string {
  return symbol
    .trim()
    .replace(/^(\\|\.\/)/, '')
    .replace(MEMBER_AFTER_HASH, '$1.');
}

type Fits = (node: GraphNode) => boolean;

/** `whole` is all that was typed, if the text is only a part of that. */
async function match(reader: GraphReader, text: string, fits: Fits, whole = text): Promise<GraphNode[]> {
  if (isNodeId(text)) return (await reader.nodes([text])).filter(fits);
  const [, path, line] = AT_LINE.exec(text) ?? [];
  if (path && line) return atLine(reader, path, Number(line), fits);

  const names = namesIn(text);
  const named = (await reader.named(names, wordsIn(text))).filter((node) => fits(node) && isCalled(node, text, whole));
  const own = named.filter(({ file, kind }) => file !== null && kind !== 'Argument');
  if (own.length > 0) return outsideSuites(reader, best(own, text), text);
  const parameters = named.filter(({ kind }) => kind === 'Argument');
  if (parameters.length > 0) return best(parameters, text);
  const variables = (await reader.variablesNamed(names)).filter(
    (node) => fits(node) && (endsWith(node.fqn, text) || endsWith(node.fqn.replace(/@\d+$/, ''), text)),
  );
  return best(variables.length > 0 ? variables : named, text);
}

/** `file:Name` in a language whose fqns hold no path, and `Type.member` for a member that the type inherits. */
async function matchLoosely(reader: GraphReader, text: string, fits: Fits): Promise<GraphNode[]> {
  const [, path, inFile] = IN_FILE.exec(text) ?? [];
  const isThere = (node: GraphNode): boolean => fits(node) && `/${node.file}`.endsWith(`/${path}`);
  const there = inFile ? await match(reader, inFile, isThere, text) : [];
  const [, owner, name] = /^(.+?)(?:\.|::)([^.:/]+?)(?:\(\))?$/.exec(text) ?? [];
  if (there.length > 0 || !owner || !name) return there;
  const namesakes = (await reader.named([name])).filter((node) => isMember(node) && fits(node));
  const seen = new Set<NodeId>();
  let types = namesakes.length > 0 ? await match(reader, owner, isType).catch(() => []) : [];
  while (types.length > 0) {
    const parents = await reader.links(
      types.map(({ id }) => id),
      ['extends', 'implements', 'uses_trait'],
      'out',
    );
    const inherited = namesakes.filter(({ parent }) => parents.some(({ target }) => target === parent));
    if (inherited.length > 0) return inherited;
    types = parents.map(({ node }) => node).filter(({ id }) => !seen.has(id) && seen.add(id));
  }
  return [];
}

/** A suite is often titled after what it tests, and must not be taken for that. */
function isCalled(node: GraphNode, text: string, whole = text): boolean {
  return endsWith(node.fqn, text) && (!isTitled(node) || AS_TITLE.test(whole));
}

/** `Cart.total` means the member, and not the helper `total` in a suite that is titled `Cart`. */
async function outsideSuites(reader: GraphReader, nodes: GraphNode[], text: string): Promise<GraphNode[]> {
  const qualified = nodes.length > 1 ? nodes.filter(({ name }) => name !== text) : [];
  const parents = qualified.length > 0 ? await reader.nodes(qualified.flatMap(({ parent }) => parent ?? [])) : [];
  const suites = new Set<NodeId | undefined>(parents.filter(isTitled).map(({ id }) => id));
  const outside = nodes.filter(({ parent }) => !suites.has(parent));
  return outside.length > 0 ? outside : nodes;
}

/** A name beats a title, a whole fqn beats those that only end with it, and the very spelling beats one that only reads the same. */
function best(all: GraphNode[], text: string): GraphNode[] {
  const nodes = all.every(isTitled) ? all : all.filter((node) => !isTitled(node));
  const exact = nodes.filter(({ fqn }) => plain(fqn) === plain(text));
  const found = exact.length > 0 ? exact : nodes;
  const spelled = found.filter(({ fqn }) => fqn.endsWith(text));
  return spelled.length > 0 && (exact.length > 0 || text.endsWith('()')) ? spelled : found;
}

/** A name may hold dots itself, so any tail of the query could be it. */
function namesIn(text: string): string[] {
  const whole = text.replace(/(\(\)|@\d+)$/, '');
  const starts = [0, ...[...whole.matchAll(new RegExp(BOUNDARY, 'g'))].map(({ index }) => index + 1)];
  const tails = starts.map((start) => whole.slice(start).replace(/^local(?=\$)/, ''));
  return [...new Set([...tails, ...tails.map(boundedName)])];
}

/** What every fqn that ends with the text holds. A large project has thousands of `constructor`s, which then need not be read. */
function wordsIn(text: string): string[] {
  return plain(text).match(/[a-z\d]+/gi) ?? [];
}

function endsWith(fqn: string, text: string): boolean {
  const [whole, tail] = [plain(fqn), plain(text)];
  return whole === tail || (whole.endsWith(tail) && BOUNDARY.test(whole[whole.length - tail.length - 1] as string));
}

/** `Cache::save()` and `Cache.save` are one name, and so are the crate `my-shop` and `my_shop` in its code. */
function plain(name: string): string {
  return name
    .replace(/^[\w-]+(?=::)/, (crate) => crate.replaceAll('-', '_'))
    .replaceAll('::', '.')
    .replaceAll('()', '')
    .replace('.local$', '.$');
}

/** The outermost declaration named on a line, else the innermost around it. */
async function atLine(reader: GraphReader, path: string, line: number, fits: Fits): Promise<GraphNode[]> {
  const files = await match(reader, path, ({ kind }) => kind === 'File');
  const byFile = groupBy(await reader.declarationsIn(files.map(({ id }) => id)), ({ file }) => file);
  const [only] = files.length === 1 ? files : [];
  if (only?.span && (line < 1 || line > only.span[2]))
    throw new LodeError('NOT_FOUND', `${only.fqn} has no line ${line}.`);
  const found: GraphNode[] = [];
  for (const file of files) {
    const inside = byFile.get(file.file) ?? [];
    const around = [file, ...inside.toSorted(byPlace)].filter(({ span, kind }) =>
      span ? span[0] <= line && line <= span[2] : kind === 'File',
    );
    const named = inside.filter((node) => node.range?.[0] === line);
    if (named.length === 0) named.push(...(await definedAgainAt(reader, around.at(-1), inside, line)));
    if (named.length > 0 && !named.some(fits)) {
      const parameters = await reader.links(
        named.map(({ id }) => id),
        ['contains'],
        'out',
      );
      named.push(
        ...parameters.map(({ node }) => node).filter(({ kind, range }) => kind === 'Argument' && range?.[0] === line),
      );
    }
    const fitting = named.filter(fits);
    const ids = new Set<NodeId | undefined>(fitting.map(({ id }) => id));
    const outermost = fitting.filter(({ parent }) => !ids.has(parent));
    found.push(...(outermost.length > 0 ? outermost : around.filter(fits).slice(-1)));
  }
  return found;
}

/** A function that is defined in both arms of an `if` is one declaration, which is placed at the last. */
async function definedAgainAt(
  reader: GraphReader,
  holder: GraphNode | undefined,
  all: GraphNode[],
  line: number,
): Promise<GraphNode[]> {
  const text = holder?.file ? await reader.text(holder.file) : undefined;
  const written = text && new Lines(text).slice([line, 1, line + 1, 1]);
  const [, name] = /\b(?:def|class) +([\p{L}\p{N}_]+)/u.exec(written ?? '') ?? [];
  return all.filter((node) => node.parent === holder?.id && node.name === name);
}

async function suggest(reader: GraphReader, text: string): Promise<string[]> {
  const last = plain(text)
    .replace(/:\d+(:\d+)?$/, '')
    .split(isScript(text.replace(/(:\d+)+$/, '')) ? '/' : BOUNDARY)
    .at(-1) as string;
  const wanted = last.toLowerCase();
  const allowed = Math.max(1, Math.floor(wanted.length / 3));
  const score = (name: string): number => {
    const lower = name.toLowerCase();
    const near = Math.abs(lower.length - wanted.length) <= allowed ? distance(lower, wanted) : Number.POSITIVE_INFINITY;
    return near <= allowed
      ? near
      : wanted.length >= 3 && lower.includes(wanted)
        ? allowed + lower.length / 1000
        : Number.POSITIVE_INFINITY;
  };
  const mayBeTitle = /\s/.test(text);
  const scored = (await reader.names())
    .filter((name) => mayBeTitle || !name.includes(' '))
    .map((name) => ({ name, score: score(name) }))
    .filter((entry) => Number.isFinite(entry.score));
  const names = scored
    .sort((a, b) => a.score - b.score || compareText(a.name, b.name))
    .slice(0, MAX_SUGGESTIONS)
    .map(({ name }) => name);
  const nodes = (await reader.named(names)).filter(
    (node) => node.file !== null && node.kind !== 'Argument' && (mayBeTitle || !isTitled(node)),
  );
  const away = ({ fqn }: GraphNode): number => distance(fqn.slice(-text.length).toLowerCase(), text.toLowerCase());
  nodes.sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name) || away(a) - away(b) || byPlace(a, b));
  return [...new Set(nodes.map(({ fqn }) => fqn))].slice(0, MAX_SUGGESTIONS);
}
