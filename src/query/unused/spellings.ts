import { append, groupBy } from '../../core/collections.ts';
import { isDistinctive, moduleNameOf } from '../../core/graph/mentions.ts';
import { type GraphNode, isImport, type NodeId } from '../../core/graph/model.ts';
import type { Link } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { isCode } from '../../workspace/files/kinds.ts';
import { idsOf } from '../possible/subject.ts';
import { isMember } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { conventionsOf, READS_ONLY } from './conventions.ts';
import type { Source } from './sources.ts';
import type { Survey } from './survey.ts';

/** No program finds code by a name in these. */
const SAYS_NOTHING =
  /\.(md|markdown|rst|adoc|pot?|css|scss|sass|less|patch|diff)$|(^|\/)(\.context\/|\.\w*ignore$|(LICEN[CS]E|NOTICE|AUTHORS|CHANGE(S|LOG)|HISTORY|README)[^/]*$)/;
const WORDS = /[\p{L}\p{N}_$]+(?:-[\p{L}\p{N}_$]+)*/gu;
const IMPORTED_AS = /^([\p{L}\p{N}_$]+)(?:\s+as\s+([\p{L}\p{N}_$]+))?/u;
/** A string or a setting that ends in the name of a folder, or in a pattern for its files. */
const FOLDER = /(?<=["'`/])([\w-]+)(?:\/?["'`]|\/\*\*?[/.])/g;
/** These hold all of a project's code, so that naming one says nothing of a file. */
const ROOT_FOLDER = /^(src|lib|app|apps|packages|source)$/;
const CONTEXT = 300;

/** A place where a word stands. */
interface Spelling {
  source: Source;
  offset: number;
  /** Whether it is in a string or outside the code. */
  isText: boolean;
}

export function canNameCode(file: string): boolean {
  return !SAYS_NOTHING.test(file);
}

/**
 * The net beneath all other rules: those of some declarations whose name stands as a whole word at a place that no
 * declaration and no resolved reference accounts for. `uses` are their own. With `isTextOnly`, the code does not count.
 */
export async function spelledAmong(
  survey: Survey,
  nodes: readonly GraphNode[],
  uses: readonly Link[],
  { isTextOnly = false } = {},
): Promise<GraphNode[]> {
  const { view, sources } = survey;
  const accounted = new Map<string, (GraphNode | undefined)[]>();
  const account = (
    file: string | null,
    [line, column]: readonly [number, number, ...unknown[]],
    by?: GraphNode,
  ): void => append(accounted, `${file}:${sources.get(file)?.lines.offset(line, column)}`, by);

  const usesOf = groupBy(uses, ({ target }) => target);
  const namesOf = new Map(nodes.map((node) => [node, ownNames(node)]));
  // An import can give it another name.
  for (const [node, names] of namesOf)
    for (const { node: user, sites = [] } of usesOf.get(node.id) ?? [])
      for (const [line, column, role] of sites) {
        const source = sources.get(user.file);
        // Python's `__all__` says that a name is meant for others.
        if (isImport(role) && source?.isInString(source.lines.offset(line, column))) continue;
        account(user.file, [line, column], node);
        const written = isImport(role) ? source?.lines.slice([line, column, line, column + CONTEXT]) : '';
        const [whole = '', name, alias] = IMPORTED_AS.exec(written ?? '') ?? [];
        if (alias) account(user.file, [line, column + whole.length - alias.length], node);
        for (const each of [name, alias]) if (each && each !== 'default') names.add(each);
      }

  const found = spellingsOf(survey, new Set([...namesOf.values()].flatMap((names) => [...names])), isTextOnly);
  const named = await view.reader.named([...found.keys()].flatMap((name) => [name, `#${name}`]));
  const namesakes = new Map<NodeId, GraphNode>(named.map((node) => [node.id, node]));
  for (const node of [...named, ...nodes]) if (node.range) account(node.file, node.range, node);
  const others = idsOf(named).filter((id) => !usesOf.has(id));
  for (const { node, target, sites = [] } of await view.reader.links(others, ['uses'], 'in'))
    for (const site of sites) account(node.file, site, namesakes.get(target));

  const isAccounted = (node: GraphNode, { source, offset }: Spelling): boolean =>
    [offset, ...(source.lines.text[offset - 1] === '#' ? [offset - 1] : [])].some((at) =>
      accounted.get(`${source.file}:${at}`)?.some((by) => by && (by.id === node.id || !mayStandFor(survey, by, node))),
    );
  return nodes.filter((node) => {
    const [start = 0, end = 0] = sources.get(node.file)?.extentOf(node) ?? [];
    const isOwn = ({ source, offset }: Spelling): boolean =>
      source.file === node.file && start <= offset && offset < end;
    const reaches = (each: Spelling): boolean =>
      (each.isText || mayReferTo(each.source.file, node.file)) && !isOwn(each) && !isAccounted(node, each);
    return [...(namesOf.get(node) ?? [])].some((name) => found.get(name)?.some(reaches));
  });
}

/** Those of some files that a string or a setting names, or whose folder it names. */
export async function namedFiles(survey: Survey, files: readonly GraphNode[]): Promise<GraphNode[]> {
  const { sources } = survey;
  // `user.entity.ts` is looked for as `user`, and then checked.
  const firstWordOf = ({ fqn }: GraphNode): string => moduleNameOf(fqn).match(WORDS)?.[0] ?? '';
  const found = spellingsOf(survey, new Set(files.map(firstWordOf)), true);
  const foldersOf = ({ fqn }: GraphNode): string[] => fqn.split('/').slice(0, -1);
  const [wanted, folders] = [new Set(files.flatMap(foldersOf)), new Set<string>()];
  for (const file of wanted.size > 0 ? [...sources.texts.keys()].filter(canNameCode) : []) {
    const source = sources.get(file) as Source;
    for (const { 1: name = '', index } of source.uncommented.matchAll(FOLDER))
      if (wanted.has(name) && !folders.has(name) && !ROOT_FOLDER.test(name) && isPathOfFolder(source, index))
        folders.add(name);
  }
  return files.filter((file) => {
    const name = moduleNameOf(file.fqn).replace(/^[^\p{L}\p{N}_$]+/u, '');
    const names = ({ source, offset }: Spelling): boolean =>
      source.file !== file.fqn && source.lines.text.startsWith(name, offset) && !isInImport(source, offset);
    return found.get(firstWordOf(file))?.some(names) || foldersOf(file).some((each) => folders.has(each));
  });
}

/** A path from here, a pattern for files, or an argument of a call that makes a path. */
function isPathOfFolder(source: Source, offset: number): boolean {
  const [before, after] = [
    source.uncommented.slice(Math.max(0, offset - CONTEXT), offset),
    source.uncommented.slice(offset, offset + CONTEXT),
  ];
  const isPath =
    /["'`]\.\.?\/[\w./-]*$|\b(join|resolve|URL|Path|\w*[dD]ir\w*|\w*glob\w*)\b[^\n;]*["'`][\w./-]*$/.test(before) ||
    /^[\w-]+\/\*/.test(after);
  return isPath && !isInImport(source, offset) && !READS_ONLY.test(source.file);
}

/** The compiler has read those, and the names that one leaves unresolved are looked for by themselves. */
function isInImport({ file, uncommented }: Source, offset: number): boolean {
  return (
    isCode(file) &&
    /\b(from|import\s*\(|require\s*\()\s*["'][^"'\n]*$/.test(uncommented.slice(Math.max(0, offset - CONTEXT), offset))
  );
}

/** A template writes `UserCard` as `user-card`. */
function ownNames({ name, detail }: GraphNode): Set<string> {
  const tag =
    detail === 'component' && isDistinctive(name) ? [name.replace(/(?<=.)\p{Lu}/gu, '-$&').toLowerCase()] : [];
  return new Set(name === 'default' ? [] : [name.replace(/^#/, ''), ...tag]);
}

/** Whether what refers to one member may be given another of its name, as where a type is only a shape. */
function mayStandFor({ graph }: Survey, other: GraphNode, node: GraphNode): boolean {
  if (!isMember(node) || !isMember(other) || rulesOf(node.file).isNominal) return false;
  if (graph.nodes.has(other.id) && graph.isOpenToDoubt(other)) return false;
  return conventionsOf(node.file).isUntyped === true || graph.parentOf(other)?.kind !== 'Class';
}

function spellingsOf({ sources }: Survey, wanted: ReadonlySet<string>, isTextOnly: boolean): Map<string, Spelling[]> {
  const found = new Map<string, Spelling[]>();
  for (const file of wanted.size > 0 ? [...sources.texts.keys()].filter(canNameCode) : []) {
    const [source, isSource] = [sources.get(file) as Source, isCode(file)];
    const add = (word: string, offset: number): void => {
      if (!wanted.has(word)) return;
      const isText = !isSource || source.isInString(offset);
      if (isText || !isTextOnly) append(found, word, { source, offset, isText });
    };
    for (const { 0: word, index } of source.uncommented.matchAll(WORDS)) {
      add(word, index);
      if (word.includes('-')) for (const part of word.matchAll(/[^-]+/g)) add(part[0], index + part.index);
    }
  }
  return found;
}
