import { groupBy } from '../../core/collections.ts';
import type { EntryPoint } from '../../core/generated/answers.ts';
import { type GraphNode, isImport, type NodeId } from '../../core/graph/model.ts';
import type { GraphReader, UnresolvedUse } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { reach, Summaries, union } from '../closure.ts';
import type { Loaders } from '../loaders.ts';
import type { Memo } from '../memo.ts';
import { isMember, isType } from '../symbols.ts';
import { isOfTests } from '../test-files.ts';
import { idsOf, ownPlace, type Place, placesAt, type Subject } from './subject.ts';

/** With more users of a class than this, any of them says less than the method's own line. */
const MAX_HOLDER_USERS = 3;
/** A class's header that names a parent. If no edge leads to that, it is a variable or the result of a call. */
const HAS_PARENT = /\bclass [\w$]*(?:\(\s*\w+\s*[,.()[]|(?:<.*>)? ?extends )/;
/** These two of Python's get no edge either, and call nothing. */
const ONLY_TYPING = /\((?:\w+\.)?(?:Protocol|Generic)(?:\[[^\]]*\])?\)$/;
/** In place of the name of a parent that no edge leads to. */
export const UNKNOWN_BASE = '?';

interface Decorator {
  name: string;
  line: number;
  column: number;
}

/** The subjects that can run with no name written: through a decorator, by syntax or the runtime, or as a library's hook. */
export async function unnamedPlaces(memo: Memo, loaders: Loaders, subjects: readonly Subject[]): Promise<Place[]> {
  const decorators = await Promise.all(subjects.map(({ node }) => decoratorsOf(loaders, node)));
  const decorated = subjects.flatMap((subject, at) => {
    const all = decorators[at] as Decorator[];
    const isExplained = ({ name }: Decorator): boolean =>
      subject.isUsed && subject.language.followedDecorators?.test(name) === true;
    const active = entryPointOf(subject.node, all)
      ? []
      : all.filter((each) => isActive(each, subject.node) && !isExplained(each));
    return active.slice(0, 1).map(({ line, column }): Place => ({ ...ownPlace(subject, 'decorator'), line, column }));
  });
  const methods = subjects.filter(
    ({ node }, at) =>
      isMember(node) && node.detail !== 'constructor' && !entryPointOf(node, decorators[at] as Decorator[]),
  );
  const hooks = await hooksAmong(memo, methods);
  const holders = [...hooks.keys()].flatMap(({ parent }) => (parent && isType(parent) ? parent : []));
  const users = groupBy(await memo.reader.links(idsOf(holders), ['uses'], 'in'), ({ target }) => target);
  const hooked = [...hooks].flatMap(([subject, reason]) => {
    const { node, parent } = subject;
    const outside = (users.get(node.parent as NodeId) ?? []).filter(
      (use) => use.node.kind !== 'File' && use.node.parent !== parent?.id && use.source !== parent?.id,
    );
    const places = outside.flatMap((use) =>
      placesAt(node, use.node, (use.sites ?? []).filter(([, , role]) => !isImport(role)).slice(0, 1), reason),
    );
    return places.length > 0 && places.length <= MAX_HOLDER_USERS ? places : ownPlace(subject, reason);
  });
  const placed = subjects.filter(
    ({ node, language, isUsed }) => !isUsed && node.kind !== 'File' && language.isFoundByPlace?.(node),
  );
  const ofModules = subjects.filter(
    ({ node, parent, language }) =>
      node.kind === 'Function' && parent?.kind === 'File' && language.implicitInModule?.test(node.name),
  );
  return [
    ...decorated,
    ...hooked,
    ...ofModules.map((subject) => ownPlace(subject, 'runtime')),
    ...placed.map((subject) => ownPlace(subject, 'convention')),
  ];
}

/** How a test runner or the language itself runs a symbol. */
export async function runnerEntryPointsOf(loaders: Loaders, node: GraphNode): Promise<EntryPoint[]> {
  const kind = entryPointOf(node, await decoratorsOf(loaders, node));
  return kind ? [{ kind, label: node.name }] : [];
}

/** Whether a decorator may hand a declaration to code that calls it. */
export async function isDecorated(loaders: Loaders, node: GraphNode): Promise<boolean> {
  return (await decoratorsOf(loaders, node)).some((decorator) => isActive(decorator, node));
}

function isActive({ name }: Decorator, { file }: GraphNode): boolean {
  return !rulesOf(file).indirection.inertDecorators?.test(name);
}

function entryPointOf(node: GraphNode, decorators: readonly Decorator[]): string | undefined {
  const names = decorators.map(({ name }) => name);
  return rulesOf(node.file).indirection.entryPoint?.(node, names, isOfTests(node));
}

/** They are read from the text, so that one from a package that is not installed counts too. */
async function decoratorsOf(loaders: Loaders, { file, range, span, signature, name }: GraphNode): Promise<Decorator[]> {
  const { decorator } = rulesOf(file).indirection;
  if (!decorator || !range || !span) return [];
  // Only where more stands before its name than its signature has.
  const isPlain =
    range[0] === span[0] && range[1] - span[1] <= (signature?.indexOf(name) ?? 0) && !/^[@#]/.test(signature ?? '');
  const lines = isPlain ? undefined : await loaders.lines(file);
  if (!lines) return [];
  const start = lines.offset(span[0], span[1]);
  // The span of a function with overloads holds their comments.
  const head = lines.text
    .slice(start, lines.offset(range[0], range[1]))
    .replace(/\/\*\*\s[\s\S]*?\*\//g, (comment) => ' '.repeat(comment.length));
  return [...head.matchAll(decorator)].map(({ 0: whole, 1: written = '', index }) => {
    const [line, column] = lines.at(start + index + whole.length - written.length);
    return { name: written, line, column };
  });
}

/** The members that the language or a library uses, each with which. */
async function hooksAmong(memo: Memo, methods: readonly Subject[]): Promise<Map<Subject, 'runtime' | 'library'>> {
  if (methods.length === 0) return new Map();
  const classes = methods.flatMap(({ isUsed, node, parent }) =>
    !isUsed && parent && isType(parent) && !/\bprivate\b/.test(node.signature ?? '') ? parent : [],
  );
  const bases = memo.get(newLibraryBases);
  const [overriding, basesOf] = await Promise.all([
    memo.get(newLibraryOverrides).of(methods.map(({ node }) => node)),
    bases.of(classes),
  ]);
  const asked = new Set(idsOf(classes));
  let above: Set<NodeId> | undefined;
  const extendsLibrary = ({ parent, language, isUsed }: Subject): boolean => {
    if (isUsed || !parent) return false;
    const names = [...(basesOf.get(parent.id) ?? [])];
    if (!names.some((name) => name === UNKNOWN_BASE || !language.plainBases?.test(name))) return false;
    if (asked.has(parent.id)) return true;
    above ??= new Set(idsOf(reach(bases.neighbours, classes)));
    return above.has(parent.id);
  };
  const hooks = new Map<Subject, 'runtime' | 'library'>();
  for (const subject of methods) {
    const { node, parent, language, isUsed } = subject;
    // A field that nothing uses may be there for a library to read, as a model's is. In Go, a tag says so.
    if (node.kind === 'Property') {
      if (!isUsed && parent?.kind === 'Class' && (extendsLibrary(subject) || node.signature?.endsWith('`')))
        hooks.set(subject, 'library');
    } else if (language.implicit?.test(node.name)) hooks.set(subject, 'runtime');
    else if (overriding.has(node.id) || extendsLibrary(subject) || (!isUsed && language.conventional?.test(node.name)))
      hooks.set(subject, 'library');
  }
  return hooks;
}

/** The fields that a library reads or fills wherever their class is used, as it does a model's. In Go, a tag says so. */
export async function fieldsOfModels(reader: GraphReader, members: readonly GraphNode[]): Promise<Set<NodeId>> {
  const fields = members.filter(({ kind }) => kind === 'Property');
  const classes = (await reader.nodes([...new Set(fields.flatMap(({ parent }) => parent ?? []))])).filter(isType);
  const basesOf = await newLibraryBases(reader).of(classes);
  const isOfModel = ({ parent, signature, name, file }: GraphNode): boolean => {
    const { isDuckTyped, plainBases } = rulesOf(file).indirection;
    const bases = isDuckTyped && signature?.startsWith(name) ? [...(basesOf.get(parent as NodeId) ?? [])] : [];
    return signature?.endsWith('`') === true || bases.some((base) => !plainBases?.test(base));
  };
  return new Set(idsOf(fields.filter(isOfModel)));
}

/** The names of each type's ancestors that are not the project's. */
export function libraryBasesOf(
  reader: GraphReader,
  types: readonly GraphNode[],
): Promise<ReadonlyMap<NodeId, ReadonlySet<string>>> {
  return newLibraryBases(reader).of(types);
}

/** Whether a member overrides a library's, however far up. */
function newLibraryOverrides(reader: GraphReader): Summaries<true> {
  return new Summaries<true>(reader, {
    types: ['overrides'],
    direction: 'out',
    own: async (members) => members.filter(({ file }) => file === null).map(({ id }) => [id, true] as const),
  });
}

/** The names of a type's ancestors that are not the project's. */
function newLibraryBases(reader: GraphReader): Summaries<ReadonlySet<string>> {
  return new Summaries<ReadonlySet<string>>(reader, {
    types: ['extends', 'implements', 'uses_trait'],
    direction: 'out',
    async own(types, parents) {
      const unknown = (await reader.unresolvedFrom(idsOf(types))).filter(mayBeParent).map(({ node }) => node);
      const computed = types.filter(
        ({ id, signature = '' }) =>
          parents.get(id)?.length === 0 && HAS_PARENT.test(signature) && !ONLY_TYPING.test(signature),
      );
      return [...unknown, ...computed, ...types.filter(({ file }) => file === null)].map(({ id, file, name }) => [
        id,
        new Set([file === null ? name : UNKNOWN_BASE]),
      ]);
    },
    join: union,
  });
}

/** Whether an unresolved name stands in a type's header, which may take several lines, or may be a trait. */
function mayBeParent({ node: { range, signature = '', file }, name, sites }: UnresolvedUse): boolean {
  const [first = 0] = range ?? [];
  const isInSignature = signature.includes(name) || signature.endsWith('…');
  return sites.some(
    ([line, , role]) =>
      line === first || (line > first && isInSignature) || (role === 'type' && rulesOf(file).indirection.hasTraits),
  );
}
