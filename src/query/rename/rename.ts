import path from 'node:path';
import { compareText, groupBy } from '../../core/collections.ts';
import { type FileChange, hashOf, patchOf, withEdits } from '../../core/edits.ts';
import { LodeError } from '../../core/errors.ts';
import type { QueryRenameArgs, Rename } from '../../core/generated/answers.ts';
import { Lines } from '../../core/graph/lines.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { joined } from '../../core/paths.ts';
import { outliningOf, rulesOf } from '../../extract/languages/all.ts';
import type { Naming } from '../../extract/languages/naming.ts';
import { namingOf } from '../../extract/languages/namings.ts';
import { componentKindOf, isDocument } from '../../workspace/files/kinds.ts';
import { findSymbol } from '../lookup.ts';
import { Memo } from '../memo.ts';
import { hyphenated } from '../possible/components/texts.ts';
import { possibleList } from '../possible/possible.ts';
import { isMember, isType, lineOf } from '../symbols.ts';
import { metaOf, type View } from '../view.ts';
import { refuseClashes } from './clashes.ts';
import { doubtsOfRename } from './doubts.ts';
import { changesIn, editsOf } from './edits.ts';
import { Facts } from './facts.ts';
import { familyOf } from './family.ts';
import { isTopLevel, type Meaning, meaningsIn } from './meanings.ts';
import { NameFinder } from './name-finder.ts';
import { placeOf, wordOf, wordPattern } from './occurrences.ts';
import { clash, type Plan } from './plan.ts';

const MAX_NAME = 200;
const MAX_POSSIBLE = 1000;

/** Every edit that gives a symbol, and all that must share its name, another one. It writes nothing. */
export async function rename(view: View, query: QueryRenameArgs): Promise<Rename> {
  // The database is then asked, once it has the whole graph.
  if (view.readerOfDoubts) throw new LodeError('UNAVAILABLE', 'A rename waits for the first snapshot.');
  const { reader } = view;
  const target = await findSymbol(view, query);
  const naming = namingFor(target);
  // The sigil may be left out.
  const word = wordOf(target.name, naming);
  const name = word === target.name ? query.name : naming.sigil + wordOf(query.name, naming);
  checkName(target, name, naming);
  if (view.confinedTo !== undefined && !isLocal(target, naming))
    throw new LodeError(
      'REFUSED',
      `This session's reads are confined to ${view.confinedTo}, and a rename must see every use.`,
    );

  const [finder, memo] = [new NameFinder(reader, naming, naming.ignoresCase?.(target)), new Memo(reader)];
  if (!(await finder.lines(target.file as string)))
    throw new LodeError('NOT_FOUND', `No text is stored for ${target.file}. \`lode map\` keeps it with --sources.`);
  const facts = await Facts.about(reader, target, await finder.spellingsOf(target.name));
  const meanings = await meaningsOf(finder, target, facts);
  const family = await familyOf(memo, target, facts.namesakes, meanings, naming);
  const { changes, unsure } = changesIn(meanings, family);
  const plan: Plan = { finder, target, name, symbols: family.symbols, changes };
  await refuseFixedNames(plan);
  await refuseClashes(plan);

  const edits = editsOf(changes, meanings, word, wordOf(name, naming));
  const moves = await movesOf(plan);
  const files: FileChange[] = [];
  for (const [file, own] of groupBy(edits, ({ file }) => file)) {
    const { text } = (await finder.lines(file)) as Lines;
    files.push({ file, movedTo: moves.get(file), before: text, after: withEdits(text, own) });
  }
  const doubts = await doubtsOfRename(view, memo, plan, { facts, meanings, unsure });
  // The list of gaps is cut short, and a client must see those that forbid writing.
  const gaps = view.gaps.toSorted((a, b) => Number(a.code === 'syntax_error') - Number(b.code === 'syntax_error'));
  return {
    target,
    symbols: family.symbols,
    edits,
    files: files.map(({ file, movedTo, before }) => ({ file, movedTo, hash: hashOf(before) })),
    patch: patchOf(files),
    possible: possibleList(doubts.possible, { limit: MAX_POSSIBLE, offset: 0 }),
    mentions: await mentionsOf(plan, meanings),
    meta: await metaOf(
      { ...view, gaps },
      isLocal(target, naming) ? { files: new Set([target.file]) } : 'references',
      doubts,
    ),
  };
}

function namingFor(target: GraphNode): Naming {
  const { file, kind, detail, fqn } = target;
  const refusal = (why: string): LodeError => new LodeError('REFUSED', `Cannot rename ${fqn}: ${why}.`);
  if (file === null) throw refusal(`it is declared in ${target.package}, outside the project`);
  if (kind === 'File' || (detail === 'component' && componentKindOf(file)))
    throw refusal(`its name is that of ${file}. Move the file in your editor, which mends its imports, or with git mv`);
  if (detail === 'constructor') throw refusal('it is a constructor. Rename its class');
  if (outliningOf(file))
    throw refusal(
      'its language is only outlined, so its uses are not known for sure. `lode usages` lists the possible ones',
    );
  const naming = namingOf(file);
  if (!naming) throw refusal(`${file} is in a language that cannot be renamed`);
  return naming;
}

function checkName(target: GraphNode, name: string, naming: Naming): void {
  const { identifier, keywords, typeKeywords, isReserved } = naming;
  const hasSigil = wordOf(target.name, naming) !== target.name;
  const refuse = (why: string): never => {
    throw new LodeError('REFUSED', `Cannot rename ${target.name}: ${JSON.stringify(name.slice(0, MAX_NAME))} ${why}.`);
  };
  if (name.length > MAX_NAME || !identifier.test(hasSigil ? wordOf(name, naming) : name)) refuse('is no valid name');
  if (keywords.has(name) || (isType(target) && typeKeywords?.test(name))) refuse('is a keyword');
  if (isReserved?.(name, target)) refuse('has a meaning of its own to the language');
  if (name === target.name) refuse('is its name already');
  if (name.startsWith('#') !== target.name.startsWith('#')) refuse('would change whether it is private');
}

/** Whether only its own function can name it. */
function isLocal({ kind, detail, signature = '' }: GraphNode, naming: Naming): boolean {
  const isAlsoMember = /^(@.*)?\b(public|protected|private|readonly|override) /.test(signature);
  return (
    (kind === 'Value' && detail === 'local') || (kind === 'Argument' && naming.followsValues === true && !isAlsoMember)
  );
}

async function meaningsOf(finder: NameFinder, target: GraphNode, facts: Facts): Promise<Meaning[]> {
  const spellings = isLocal(target, finder.naming) ? [] : [...new Set([target.name, hyphenated(target.name)])];
  const found = await Promise.all(spellings.map((spelling) => finder.filesWith(spelling)));
  const files = [...new Set([target.file as string, ...found.flat()])].sort(compareText);
  await Promise.all(files.map((file) => finder.lines(file)));
  const meanings: Meaning[][] = [];
  for (const file of files)
    meanings.push(meaningsIn(await finder.occurrences(file, target.name), facts, finder.naming));
  // A word in another case counts in code, where it may be this name.
  const isOfCode = ({ at }: Meaning): boolean => at.form === 'member' || at.form === 'name';
  const isSpelled = ({ at }: Meaning): boolean => at.lines.text.startsWith(target.name, at.start);
  return meanings
    .flat()
    .filter((each) => !finder.inAnyCase || isSpelled(each) || each.value.length > 0 || isOfCode(each));
}

/** Throws if one of the symbols has to keep its name. */
async function refuseFixedNames(plan: Plan): Promise<void> {
  const { finder, symbols, changes } = plan;
  const parents = await finder.reader.nodes(symbols.flatMap(({ parent }) => parent ?? []));
  const declared = new Map(changes.flatMap(({ declares, at }) => declares.map((node) => [node.id, at] as const)));
  const external = symbols.find(({ file }) => file === null);
  if (external)
    throw clash(plan, `it must have the name of ${external.fqn}, which ${external.package} declares`, null, null);
  const required = changes.find(({ at }) => at.requiredBy !== undefined)?.at;
  if (required && !parents.some(({ kind }) => kind === 'Trait'))
    throw clash(plan, 'declares it for a trait that lies outside the project', required.file, placeOf(required).line);
  for (const node of symbols) {
    const { file, fqn, name } = node;
    const parent = parents.find(({ id }) => id === node.parent);
    if (finder.naming.isFixed?.(node, parent) || (isMember(node) && rulesOf(file).indirection.implicit?.test(name)))
      throw clash(plan, `declares ${fqn}, which the language looks for by its name`, file, lineOf(node));
    const at = declared.get(node.id);
    if (!at || !finder.naming.identifier.test(wordOf(name, finder.naming)))
      throw clash(plan, `does not spell out the name of ${fqn}`, file, lineOf(node));
    if (!at.binds && (node.kind === 'Value' || node.kind === 'Argument'))
      throw clash(plan, `declares ${fqn} in a scope that cannot be read`, file, lineOf(node));
  }
}

/** The files that are named after one of the symbols, each with its new path. */
async function movesOf(plan: Plan): Promise<Map<string, string>> {
  const { finder, symbols, target, name } = plan;
  const moves = new Map<string, string>();
  for (const { file } of finder.naming.namesFiles ? symbols.filter((node) => isType(node) && isTopLevel(node)) : []) {
    const { dir, name: stem, ext } = path.posix.parse(file as string);
    if (stem !== target.name) continue;
    const moved = joined(dir, name + ext);
    if ((await finder.reader.files()).includes(moved)) throw clash(plan, 'exists already', moved, null);
    moves.set(file as string, moved);
  }
  return moves;
}

/** How many lines of comments, messages and documents have the name. Those of a variable lie in its function. */
async function mentionsOf({ finder, target, changes }: Plan, meanings: readonly Meaning[]): Promise<number> {
  const { reader } = finder;
  const isVariable = target.kind === 'Argument' || target.kind === 'Value';
  const [owner] = isVariable && target.parent ? await reader.nodes([target.parent]) : [];
  const [first = 0, , last = Number.POSITIVE_INFINITY] = owner?.span ?? [];
  const edited = new Set(changes.map(({ at }) => at));
  const places = meanings
    .flatMap(({ at }) => (at.form === 'prose' && !edited.has(at) ? placeOf(at) : []))
    .filter(({ file, line }) => !isVariable || (file === target.file && first <= line && line <= last))
    .map(({ file, line }) => `${file}:${line}`);
  const found = new Set(places);
  for (const file of isVariable ? [] : (await reader.filesContaining(target.name)).filter(isDocument)) {
    const lines = new Lines((await reader.text(file)) ?? '');
    for (const { index } of lines.text.matchAll(wordPattern(target.name))) found.add(`${file}:${lines.at(index)[0]}`);
  }
  return found.size;
}
