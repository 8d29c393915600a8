import path from 'node:path';
import { escape as escapeGlob, minimatch } from 'minimatch';
import { groupBy } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import { ANY_NAME, type Mention } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { folderOf } from '../../core/paths.ts';
import { LISTS_FILES } from '../../extract/languages/typescript/tools.ts';
import { explore, reach, Summaries, union } from '../closure.ts';
import type { Memo } from '../memo.ts';
import { isCallable, isType } from '../symbols.ts';
import { isOfTests } from '../test-files.ts';
import { mayReferTo } from '../view.ts';
import { idsOf, isImportable, isInside, type Place, placesAt, type Subject } from './subject.ts';

/** The places that pick a member or a module by a name that is made at run time. */
export async function computedPlaces(
  memo: Memo,
  subjects: readonly Subject[],
  mentions: readonly Mention[],
): Promise<Place[]> {
  const { reader } = memo;
  const unexplained = subjects.filter(
    ({ node, isUsed }) => node.kind === 'Method' && !isUsed && node.detail !== 'constructor',
  );
  const [unknown, ownPicks, typedPicks] = await Promise.all([
    unexplained.length > 0 ? reader.unresolvedNamed([ANY_NAME]) : [],
    picksOnSelf(reader, subjects, mentions),
    picksNearClass(memo, subjects.filter(isCalledOnlyByTests), mentions),
  ]);
  const places = subjects.flatMap((subject) =>
    mentions
      .filter((mention) => mention.name === ANY_NAME && mayReferTo(mention.file, subject.node.file))
      .filter((mention) =>
        mention.form === 'computed_import' ? loads(mention, subject) : picks(mention, subject, ownPicks),
      )
      .map(({ file, line, column, form, qualifier }): Place => {
        const place = { target: subject.node, file, line, column };
        return form === 'computed_import'
          ? { ...place, reason: form, isOpen: !isFixed(qualifier) }
          : { ...place, reason: 'computed_name' };
      }),
  );
  const started = new Set(
    mentions.flatMap(({ name, qualifier, file, line }) => (name === ANY_NAME && qualifier ? `${file}:${line}` : [])),
  );
  const isOpen = ({ file, line }: Place): boolean => !started.has(`${file}:${line}`);
  // An object literal's method has a better reason, in the place that passes the object on.
  const untyped = unexplained
    .filter(({ parent }) => parent && isType(parent))
    .flatMap(({ node: target }) =>
      unknown.flatMap(({ node, sites }) =>
        mayReferTo(node.file, target.file) ? placesAt(target, node, sites, 'computed_name').filter(isOpen) : [],
      ),
    );
  return [...places, ...untyped, ...typedPicks];
}

function isCalledOnlyByTests({ node, uses }: Subject): boolean {
  return node.kind === 'Method' && node.detail !== 'constructor' && uses.every((use) => isOfTests(use.node));
}

/** A member that is read by a computed name is seldom a method, unless the code there names the method's class or a parent of it. */
async function picksNearClass(memo: Memo, methods: readonly Subject[], mentions: readonly Mention[]): Promise<Place[]> {
  const reads = mentions.filter(({ form, qualifier }) => form === 'other_read' && qualifier === undefined);
  if (reads.length === 0) return [];
  const ofClasses = methods.flatMap(({ node, parent }) => (parent && isType(parent) ? { target: node, parent } : []));
  const near = await memo.get(newReadsNear, reads).of(ofClasses.map(({ parent }) => parent));
  return ofClasses.flatMap(({ target, parent }) =>
    [...(near.get(parent.id) ?? [])]
      .sort((a, b) => a.at - b.at)
      .map(({ file, line, column }): Place => ({ target, file, line, column, reason: 'computed_name' })),
  );
}

/** Those of the computed reads that lie in a function which names a class or an ancestor of it. */
function newReadsNear(
  reader: GraphReader,
  reads: readonly Mention[],
): Summaries<ReadonlySet<Mention & { at: number }>> {
  const byFile = groupBy(
    reads.map((read, at) => ({ ...read, at })),
    ({ file }): string | null => file,
  );
  return new Summaries<ReadonlySet<Mention & { at: number }>>(reader, {
    types: ['extends'],
    direction: 'out',
    async own(types) {
      const uses = await reader.links(idsOf(types.filter(({ file }) => file !== null)), ['uses'], 'in');
      const byCallables = uses.filter(({ node }) => isCallable(node));
      return [...groupBy(byCallables, ({ target }) => target)].map(([id, own]) => [
        id,
        new Set(own.flatMap(({ node }) => byFile.get(node.file)?.filter((read) => isInside(read, node)) ?? [])),
      ]);
    },
    join: union,
  });
}

function loads({ file, line, qualifier: start }: Mention, subject: Subject): boolean {
  const { node, isUsed, uses } = subject;
  if (node.kind !== 'File' && !isImportable(subject)) return false;
  const target = node.file as string;
  if (uses.some((use) => use.node.file === file && use.sites?.some(([at]) => at === line))) return false;
  if (start?.includes('*')) return target !== file && !LISTS_FILES.test(file) && fitsGlob(target, start, file);
  // A name with no fixed start could be any module's, which says something only about what nothing else uses.
  if (!isFixed(start)) return !isUsed;
  if (start.startsWith('.'))
    return target !== file && target.startsWith(path.posix.join(folderOf(file), start).replace(/^\.\/?$/, ''));
  return `/${target}`.includes(`/${start.replace(/^[@~]\//, '')}`);
}

function isFixed(start: string | undefined): start is string {
  return start !== undefined && !/^\.*$/.test(start);
}

/** A glob starts at the folder of its file, or at one above, where the program is run. */
function fitsGlob(target: string, glob: string, file: string): boolean {
  // A pattern for what is built stands for the sources too.
  const names = [target, target.replace(/\.([cm]?)tsx?$/, '.$1js')];
  // Of one that starts with an alias, only the rest is known.
  if (!glob.startsWith('.')) return names.some((name) => minimatch(name, glob.replace(/^[^/]*/, '**')));
  const parts = file.split('/').slice(0, -1);
  const folders = glob.startsWith('./') ? [parts, ...parts.map((_, at) => parts.slice(0, at))] : [parts];
  return folders.some((folder) =>
    names.some((name) => minimatch(name, path.posix.join(escapeGlob(folder.join('/')), glob))),
  );
}

function picks(mention: Mention, subject: Subject, ownPicks: Map<Mention, Set<string>>): boolean {
  const { node, parent, isUsed } = subject;
  const { form, qualifier: start, file } = mention;
  if (!parent || isCallable(parent) || node.detail === 'constructor' || (!isCallable(node) && !start)) return false;
  if (start && !node.name.startsWith(start)) return false;
  if (form === 'other_read' || form === 'other_call') return start !== undefined || (form === 'other_call' && !isUsed);
  const isOwn =
    parent.kind === 'File' ? file === node.file && !ownPicks.has(mention) : ownPicks.get(mention)?.has(parent.id);
  return isOwn === true && (start !== undefined || form === 'own_call' || !isUsed);
}

/** For each pick on an object itself, the classes that the object may be of or inherit from. */
async function picksOnSelf(
  reader: GraphReader,
  subjects: readonly Subject[],
  mentions: readonly Mention[],
): Promise<Map<Mention, Set<string>>> {
  const own = mentions.filter(
    ({ form, qualifier = '' }) =>
      (form === 'own_read' || form === 'own_call') && subjects.some(({ node }) => node.name.startsWith(qualifier)),
  );
  if (own.length === 0) return new Map();
  const types = (await reader.declarationsIn([...new Set(own.map(({ file }) => fileIdentity(file).id))])).filter(
    isType,
  );
  const around = (mention: Mention): GraphNode[] => types.filter((type) => isInside(mention, type));
  const heirs = await explore(reader, own.flatMap(around), ['extends', 'uses_trait'], 'in');
  const parents = await explore(
    reader,
    [...heirs.keys()].map((id) => ({ id })),
    ['extends', 'uses_trait'],
    'out',
  );
  return new Map(
    own.flatMap((mention) => {
      const below = [...around(mention), ...reach(heirs, around(mention))];
      return below.length > 0 ? [[mention, new Set([...below, ...reach(parents, below)].map(({ id }) => id))]] : [];
    }),
  );
}
