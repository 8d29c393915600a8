import { groupBy } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { declarationsAt } from '../enclosing.ts';
import { idsOf, isInside, type Place, placesAt, sitesOf } from '../possible/subject.ts';
import { isMember } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { dealersWith } from './lookalikes.ts';
import { placeOf } from './occurrences.ts';
import { ownPlace, type Plan } from './plan.ts';

/** The places at which something else has the new name, and may become one with the symbol. What is sure to is a clash. */
export async function mergePlaces(plan: Plan): Promise<Place[]> {
  const { hasObjectLiterals, isDuckTyped } = rulesOf(plan.target.file).indirection;
  const members = hasObjectLiterals || isDuckTyped ? plan.symbols.filter(isMember) : [];
  const dealers = members.length > 0 ? await dealersWith(plan.finder.reader, members) : [];
  const found = await Promise.all([
    members.length > 0 ? undeclaredPlaces(plan, dealers) : [],
    members.length > 0 && plan.finder.naming.mixOf ? mixPlaces(plan, members, dealers) : [],
    keywordPlaces(plan),
  ]);
  return [...found.flat(), ...hookPlaces(plan)];
}

/** An object can be given a member that its type does not declare, and be asked for one. */
async function undeclaredPlaces(
  { finder: { reader }, target, name }: Plan,
  dealers: readonly GraphNode[],
): Promise<Place[]> {
  const [uses, mentions = []] = await Promise.all([reader.unresolvedNamed([name]), reader.mentions([name])]);
  const files = new Set(dealers.map(({ file }) => file));
  // Elsewhere, to read a member that is missing is an error.
  const mayRead = ({ file }: GraphNode): boolean =>
    files.has(file) && rulesOf(file).indirection.hasObjectLiterals === true;
  return [
    ...uses
      .filter(({ node }) => mayReferTo(node.file, target.file))
      .flatMap((use) =>
        placesAt(
          target,
          use.node,
          mayRead(use.node) ? sitesOf(use, 'write', 'read') : sitesOf(use, 'write'),
          'unresolved',
        ),
      ),
    ...mentions
      .filter(({ form, file }) => form === 'reflected' && files.has(file))
      .map(({ file, line, column }): Place => ({ target, file, line, column, reason: 'string' })),
  ];
}

/** A spread or an intersection may put the member beside another of the new name. */
async function mixPlaces(plan: Plan, members: readonly GraphNode[], dealers: readonly GraphNode[]): Promise<Place[]> {
  const { finder, target, name, changes } = plan;
  const { reader } = finder;
  const namesakes = (await reader.named([name])).filter(
    (node) => isMember(node) && node.file !== null && mayReferTo(node.file, target.file),
  );
  const [others, spelling, holders] = await Promise.all([
    dealersWith(reader, namesakes),
    finder.filesWith(name),
    reader.nodes(members.flatMap(({ parent }) => parent ?? [])),
  ]);
  const isOpen = (await Promise.all(holders.map((holder) => takesAnyKey(plan, holder)))).includes(true);
  const [ours, theirs] = [new Set(idsOf(dealers)), new Set(idsOf(others))];
  const renamed = groupBy(changes, ({ at }) => at.file);
  const withNewName = new Set([...spelling, ...others.map(({ file }) => file)]);
  const places: Place[] = [];
  for (const file of new Set([...dealers.flatMap(({ file }) => file ?? []), ...renamed.keys()])) {
    const lines = withNewName.has(file) ? await finder.lines(file) : undefined;
    if (!lines) continue;
    const edited = new Set(
      renamed.get(file)?.flatMap((each) => (each.at.shorthand && !each.renamesKey ? [] : each.at.start)),
    );
    const mixes = (await finder.mixes(file)).flatMap(({ start, keys, wholes }) => {
      const [taken, hasOwn] = [keys.find(({ text }) => text === name), keys.some((key) => edited.has(key.start))];
      const [line, column] = lines.at(taken?.start ?? start);
      return taken || wholes > 0 ? { file, line, column, taken, hasOwn, wholes } : [];
    });
    const owners = await declarationsAt(reader, mixes);
    for (const [at, { line, column, taken, hasOwn, wholes }] of mixes.entries()) {
      const isTopLevel = (owners[at]?.kind ?? 'File') === 'File';
      const isAmong = (nodes: readonly GraphNode[], ids: ReadonlySet<string>): boolean =>
        isTopLevel
          ? ids.has(fileIdentity(file).id)
          : nodes.some((node) => node.kind !== 'File' && isInside({ file, line }, node));
      const merges = taken
        ? hasOwn || ((wholes > 0 || isOpen) && isAmong(dealers, ours))
        : (hasOwn || (wholes > 1 && isAmong(dealers, ours))) && isAmong(others, theirs);
      if (merges) places.push({ target, file, line, column, reason: 'same_shape' });
    }
  }
  return places;
}

/** A keyword that went among a function's further ones would go to the parameter. */
async function keywordPlaces(plan: Plan): Promise<Place[]> {
  const { finder, symbols, target, name } = plan;
  const parameters = finder.naming.hasKeywordArguments ? symbols.filter(({ kind }) => kind === 'Argument') : [];
  const places: Place[] = [];
  for (const callable of await finder.reader.nodes(parameters.flatMap(({ parent }) => parent ?? []))) {
    if (!(await takesAnyKey(plan, callable))) continue;
    const calls = (await finder.reader.links([callable.id], ['calls'], 'in')).map(({ node }) => node);
    for (const [file, own] of groupBy([callable, ...calls], ({ file }) => file as string)) {
      const lines = await finder.lines(file);
      // What a call unpacks may have been made anywhere before it.
      const unpacks = own.some((node) => node !== callable && node.span && lines?.slice(node.span).includes('**'));
      for (const each of await finder.occurrences(file, name)) {
        const around = own.filter((node) => isInside(placeOf(each), node));
        const isGiven = unpacks || around.some((node) => node !== callable);
        if (each.form === 'key' ? isGiven : each.form === 'string' && (unpacks || around.includes(callable)))
          places.push({ target, ...placeOf(each), reason: each.form === 'key' ? 'unresolved' : 'string' });
      }
    }
  }
  return places;
}

/** The language would start to call a method that is named `toString` or `then`. */
function hookPlaces({ symbols, target, name }: Plan): Place[] {
  const { implicit, implicitInModule, hasObjectLiterals } = rulesOf(target.file).indirection;
  const isHook = ({ kind }: GraphNode): boolean | undefined =>
    kind === 'Function'
      ? implicitInModule?.test(name)
      : (kind === 'Method' || (kind === 'Property' && hasObjectLiterals)) && implicit?.test(name);
  return symbols.filter(isHook).map((node) => ownPlace(node, 'runtime'));
}

async function takesAnyKey({ finder }: Plan, { file, span, kind }: GraphNode): Promise<boolean> {
  const lines = kind === 'File' ? undefined : await finder.lines(file as string);
  return span !== undefined && finder.naming.takesAnyKey?.test(lines?.slice(span) ?? '') === true;
}
