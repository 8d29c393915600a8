import { groupBy } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { folderOf } from '../../core/paths.ts';
import { lineOf } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import type { Change } from './edits.ts';
import { holderOf, lineageOf } from './family.ts';
import { isHeld, isTopLevel } from './meanings.ts';
import type { NameFinder } from './name-finder.ts';
import { type Occurrence, placeOf, Scopes, sharesSpace } from './occurrences.ts';
import { clash, type Plan } from './plan.ts';

/** Throws if the new name would be declared twice, or if any name would come to mean something else. */
export async function refuseClashes(plan: Plan): Promise<void> {
  const { finder, name, target } = plan;
  const own = new Set(plan.symbols.map(({ id }) => id));
  const spellings = await finder.spellingsOf(name.replace(finder.naming.escape ?? '', ''));
  const namesakes = (await finder.reader.named(spellings)).filter(
    ({ id, kind, file }) => kind !== 'File' && kind !== 'Argument' && mayReferTo(file, target.file) && !own.has(id),
  );
  await refuseNamesakes(plan, namesakes);
  await refuseSharedExports(plan, namesakes);
  await refuseCaptures(plan, namesakes);
  await refuseHiding(plan);
  await refuseHiddenModules(plan);
}

async function refuseNamesakes(plan: Plan, namesakes: readonly GraphNode[]): Promise<void> {
  // The scopes tell of what a function declares.
  const symbols = plan.symbols.filter((node) => isHeld(node) || isTopLevel(node) || !isBound(plan, node));
  const lineage = await lineageOf(
    plan.finder.reader,
    symbols.filter((node) => !isTopLevel(node)),
  );
  const [holders, types] = [new Set(symbols.map(holderOf)), new Set(lineage.map(({ fqn }) => fqn))];
  const other = namesakes.find((node) => holders.has(holderOf(node)) || types.has(holderOf(node)));
  if (!other) return;
  const why = other.file === null ? `its type inherits ${other.fqn}` : `already declares ${other.fqn}`;
  throw clash(plan, why, other.file, lineOf(other));
}

function isBound({ changes }: Plan, node: GraphNode): boolean {
  return changes.some(({ at, declares }) => at.binds && declares.includes(node));
}

/** A file that takes on all names of two others would get the name twice. */
async function refuseSharedExports(plan: Plan, namesakes: readonly GraphNode[]): Promise<void> {
  const { finder } = plan;
  const offered = (nodes: readonly GraphNode[]): GraphNode[] =>
    nodes.filter((node) => isTopLevel(node) && node.exported);
  const others = offered(namesakes);
  if (!finder.naming.takesAll || others.length === 0) return;
  const own = await takersOf(finder, offered(plan.symbols));
  for (const other of others) {
    const taker = [...(await takersOf(finder, [other]))].find((file) => own.has(file));
    if (taker) throw clash(plan, `declares ${other.fqn}, and ${taker} would have both`, other.file, lineOf(other));
  }
}

/** The files of some symbols, and all that take on every name of one of those. */
async function takersOf(finder: NameFinder, nodes: readonly GraphNode[]): Promise<Set<string>> {
  const found = new Set(nodes.map(({ file }) => file as string));
  for (let level = [...found]; level.length > 0; ) {
    const uses = await finder.reader.links(
      level.map((file) => fileIdentity(file).id),
      ['uses'],
      'in',
    );
    level = [];
    for (const { node, sites = [] } of uses) {
      const lines = await finder.lines(node.file as string);
      const takes = sites.some(([line]) => finder.naming.takesAll?.test(lines?.slice([line, 1, line + 1, 1]) ?? ''));
      if (takes && found.size < found.add(node.file as string).size) level.push(node.file as string);
    }
  }
  return found;
}

async function refuseCaptures(plan: Plan, namesakes: readonly GraphNode[]): Promise<void> {
  const { finder, name, symbols } = plan;
  const byFile = groupBy(
    plan.changes.filter(({ renamesValue }) => renamesValue),
    ({ at }) => at.file,
  );
  const shared = symbols.filter(isTopLevel);
  const homes = new Set(shared.map(({ file }) => file as string));
  const folders = new Set(finder.naming.sharesFolder ? [...homes].map(folderOf) : []);
  const takers = finder.naming.takesAll ? await takersOf(finder, shared) : homes;
  const seesIt = (file: string): boolean => folders.has(folderOf(file)) || takers.has(file);
  const beside = shared.length > 0 ? (await finder.filesWith(name)).filter(seesIt) : [];
  const declarations = plan.changes.filter(({ declares }) => declares.some((node) => shared.includes(node)));
  for (const file of new Set([...byFile.keys(), ...beside])) {
    const changes = byFile.get(file) ?? [];
    const tag = /^\p{Lu}/u.test(name) ? undefined : changes.find(({ at }) => at.isTag);
    if (tag) throw clash(plan, 'has it as a tag, which must start with a capital', file, placeOf(tag.at).line);
    const directive = /^v\p{Lu}/u.test(name) ? undefined : changes.find(isDirective);
    if (directive)
      throw clash(plan, 'has it as a directive, which must be named like vFocus', file, placeOf(directive.at).line);
    // Where only the case changes, the old name is the new one too.
    const starts = new Set(changes.map(({ at }) => at.start));
    const all = await finder.occurrences(file, name.replace(finder.naming.escape ?? '', ''));
    const others = all.filter(({ start }) => !starts.has(start));
    const seen = seesIt(file) ? declarations : [];
    const found =
      captureAmong(
        changes.map(({ at }) => at),
        others,
        seen.map(({ at }) => at),
        finder.naming.forbidsShadowing,
      ) ??
      (takers.has(file) && !homes.has(file) ? takenOver(others) : undefined) ??
      patternAmong(plan, changes, others) ??
      exportAmong(
        changes,
        others,
        namesakes.filter((node) => node.file === file),
      );
    if (found) throw clash(plan, found[1], file, placeOf(found[0]).line);
  }
}

function isDirective({ at: { isHyphenated, lines, start } }: Change): boolean {
  return isHyphenated === true && lines.text.startsWith('v-', start);
}

/** `others` have the new name already. `beside` declare the old one where the file sees it without naming it. */
function captureAmong(
  renamed: readonly Occurrence[],
  others: readonly Occurrence[],
  beside: readonly Occurrence[],
  forbidsShadowing = false,
): [Occurrence, string] | undefined {
  if (others.length === 0) return undefined;
  const isLookedUp = ({ form, binds, isInMarkup }: Occurrence): boolean =>
    !binds && (form === 'variable' || (form === 'unsure' && isInMarkup === true));
  const isFree = (each: Occurrence): boolean =>
    !each.binding && (isLookedUp(each) || each.form === 'name' || each.form === 'qualifier');
  const [own, theirs] = [new Set(renamed), new Scopes(others)];
  const [scopes, ours] = [new Scopes([...renamed, ...others]), new Scopes(renamed)];
  const keys = new Set(renamed.flatMap(({ binds }) => binds?.key ?? []));
  const twice =
    others.find((each) => each.binds && (keys.has(each.binds.key) || (forbidsShadowing && ours.at(each)))) ??
    (forbidsShadowing ? renamed.flatMap((each) => (each.binds && theirs.at(each)) || [])[0] : undefined);
  if (twice) return [twice, 'already has that name in the same scope'];
  for (const use of renamed.filter(isLookedUp)) {
    const binder = scopes.at(use);
    if (binder && !own.has(binder))
      return [binder, `declares that name, which would hide it on line ${placeOf(use).line}`];
  }
  const spaces = [...new Set([...renamed.filter(isFree), ...beside].map(({ space }) => space))];
  const hidden = others.find(
    (use) =>
      ((isLookedUp(use) || use.form === 'qualifier') && own.has(scopes.at(use) as Occurrence)) ||
      (isFree(use) && spaces.some((space) => sharesSpace({ ...use, space }, use))),
  );
  return hidden && [hidden, 'uses that name for something else'];
}

function takenOver(others: readonly Occurrence[]): [Occurrence, string] | undefined {
  const other = others.find(({ binds }) => binds?.from === 0);
  return other && [other, 'has that name, and takes on all of a module that would have it too'];
}

/** A variable that would be taken for a constant, or the reverse. */
function patternAmong(
  { finder, name, target }: Plan,
  changes: readonly Change[],
  others: readonly Occurrence[],
): [Occurrence, string] | undefined {
  if (!finder.naming.matchesConstants) return undefined;
  const isConstant = ['Const', 'EnumCase', 'Class'].includes(target.kind);
  const isInScope = changes.some(({ at }) => at.form === 'name' || at.form === 'variable');
  const other = isConstant
    ? others.find(({ binds }) => binds && isInScope)
    : others.find(({ form }) => form !== 'prose' && /^\p{Lu}/u.test(name) && changes.some(({ at }) => at.binds));
  return other && [other, 'has that name, and a pattern would take the one for the other'];
}

function exportAmong(
  changes: readonly Change[],
  others: readonly Occurrence[],
  declared: readonly GraphNode[],
): [Occurrence, string] | undefined {
  const isOffered = (node: GraphNode): boolean => isTopLevel(node) && node.exported === true;
  const own = changes.find(({ at, declares }) => at.isExport || declares.some(isOffered));
  const other = others.find(({ isExport }) => isExport) ?? (declared.some(isOffered) ? own?.at : undefined);
  return own && other && [other, 'would export that name twice'];
}

async function refuseHiddenModules(plan: Plan): Promise<void> {
  const { finder, changes, name } = plan;
  const files = new Set(changes.flatMap(({ at }) => (at.binds?.from === 0 ? at.file : [])));
  for (const file of files)
    for (const module of finder.naming.hiddenBy?.(file, name) ?? [])
      if (await finder.lines(module)) throw clash(plan, `would hide the module ${module}`, file, null);
}

/** In some languages a name is private by its spelling. */
async function refuseHiding(plan: Plan): Promise<void> {
  const { finder, target, name, changes } = plan;
  const reach = finder.naming.privateTo?.(name);
  if (!reach || reach === finder.naming.privateTo?.(target.name)) return;
  const home = target.file as string;
  const [parent] = await finder.reader.nodes(target.parent ? [target.parent] : []);
  const packageOf = (file: string, text = ''): string => `${folderOf(file)} ${/^package (\w+)/m.exec(text)?.[1]}`;
  const own = packageOf(home, (await finder.lines(home))?.text);
  const [first = 0, , last = 0] = parent?.span ?? [];
  const isOutside = ({ at }: Change): boolean => {
    if (reach === 'package') return packageOf(at.file, at.lines.text) !== own;
    // Only `import *` leaves such a name out.
    if (reach === 'module') return at.file !== home && at.form === 'variable' && !at.binding;
    const { line } = placeOf(at);
    return at.file !== home || line < first || line > last;
  };
  const outside = changes.find(isOutside)?.at;
  if (outside)
    throw clash(plan, `uses it, and that name is private to its ${reach}`, outside.file, placeOf(outside).line);
}
