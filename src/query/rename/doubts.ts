import { groupBy } from '../../core/collections.ts';
import type { PossibleReason } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import type { Naming } from '../../extract/languages/naming.ts';
import { componentKindOf } from '../../workspace/files/kinds.ts';
import type { Memo } from '../memo.ts';
import { plain } from '../possible/components/texts.ts';
import { doubtsAbout, type UserDoubts, unresolvedPlaces } from '../possible/possible.ts';
import { idsOf, type Place, placesAt, sitesOf, subjectsOf } from '../possible/subject.ts';
import { isDecorated, unnamedPlaces } from '../possible/unnamed.ts';
import { isMember, isType } from '../symbols.ts';
import type { View } from '../view.ts';
import type { Facts } from './facts.ts';
import { overridersOf } from './family.ts';
import { handlerDoubts } from './handlers.ts';
import { alikePlaces, heirPlaces, passingPlaces } from './lookalikes.ts';
import { isHeld, type Meaning } from './meanings.ts';
import { mergePlaces } from './merges.ts';
import { placeOf } from './occurrences.ts';
import { ownPlace, type Plan } from './plan.ts';

/** These tie code together by something else than its name. */
const NAMELESS = new Set<PossibleReason>(['request', 'event']);

/** What a rename has found besides its edits. */
export interface Findings {
  facts: Facts;
  meanings: readonly Meaning[];
  unsure: readonly Meaning[];
}

/** The places that may mean one of the symbols, and are not edited. */
export async function doubtsOfRename(view: View, memo: Memo, plan: Plan, findings: Findings): Promise<UserDoubts> {
  const { symbols, changes, target } = plan;
  const [doubts, handlers, ...found] = await Promise.all([
    doubtsAbout(view, symbols, undefined, { memo, isTransitive: true }),
    handlerDoubts(view, memo, plan),
    frameworkPlaces(memo, plan),
    parameterPlaces(plan),
    passingPlaces(plan),
    alikePlaces(plan, findings.facts.namesakes),
    heirPlaces(plan),
    mergePlaces(plan),
    otherSpellings(plan, findings),
  ]);
  const keyOf = ({ file, line, column }: Pick<Place, 'file' | 'line' | 'column'>): string =>
    `${file}:${line}:${column}`;
  const edited = new Set(changes.map(({ at }) => keyOf(placeOf(at))));
  const placed = (reason: PossibleReason, { at }: Meaning): Place => ({ target, ...placeOf(at), reason });
  const named = [...doubts.possible, ...unresolvedPlaces(doubts)].filter(({ reason }) => !NAMELESS.has(reason));
  const isOwn = new Set(symbols.map(({ file, range = [] }) => `${file}:${range[0]}:${range[1]}`));
  const possible = [
    // A doubt that has no place in the code is shown at the declaration.
    ...named.filter((place) => !edited.has(keyOf(place)) || isOwn.has(keyOf(place)) || place.reason.endsWith('passed')),
    ...found.flat(),
    ...listingPlaces(plan),
    ...findings.unsure.map((each) => placed('unresolved', each)),
    ...mergedWith(plan, findings.meanings).map((each) => placed('twin', each)),
    ...sameShaped(plan, findings.meanings).map((each) => placed('same_shape', each)),
    ...changes.flatMap((each) => (each.at.isReflected ? placed('library', each) : [])),
    ...unaccounted(plan, findings.meanings).map((each) =>
      placed(each.at.form === 'string' ? 'string' : each.at.isInMarkup ? 'template' : 'unresolved', each),
    ),
  ];
  const listed = new Set(possible.map(keyOf));
  return {
    ...doubts,
    unresolved: [],
    possible: [...possible, ...handlers.places.filter((place) => !listed.has(keyOf(place)))],
    gaps: [...doubts.gaps, ...handlers.gaps],
  };
}

/** The net beneath all else: the name in code, where neither the graph nor a scope says what it means, and it could mean this. */
function unaccounted({ finder, symbols, changes }: Plan, meanings: readonly Meaning[]): Meaning[] {
  const hasMember = symbols.some(isHeld);
  const hasParameter = finder.naming.hasKeywordArguments === true && symbols.some(({ kind }) => kind === 'Argument');
  const scopes = changes.flatMap(({ at }) => (at.binds ? { ...at.binds, file: at.file } : []));
  const isOnlyVariable = symbols.every((node) => isVariable(node, changes, finder.naming));
  return meanings.filter(({ at, key, value }) => {
    const { form, shorthand, file, start } = at;
    if (shorthand && key.length === 0 && (hasMember || (shorthand.isPattern && !isOnlyVariable && !at.binds)))
      return true;
    if (value.length > 0 || form === 'prose' || form === 'other') return false;
    if (hasParameter && form === 'key') return true;
    if (isOnlyVariable)
      return (
        form === 'unsure' && scopes.some((scope) => scope.file === file && scope.from <= start && start < scope.to)
      );
    if (form === 'qualifier') return symbols.some(isType);
    if (form !== 'variable' && form !== 'name') return true;
    return (
      !hasMember ||
      rulesOf(file).indirection.hasImplicitThis === true ||
      symbols.some(({ kind }) => kind === 'EnumCase')
    );
  });
}

/** The calls that hand out a variable under its name, as `locals()` does. */
function listingPlaces({ finder: { naming }, changes, target }: Plan): Place[] {
  return changes.flatMap(({ at: { file, lines, binds } }) => {
    // At the top of a file, the scope holds every function, and their calls list other variables.
    if (!naming.listsVariables || !binds || binds.from === 0) return [];
    return [...lines.text.slice(binds.from, binds.to).matchAll(naming.listsVariables)].flatMap(
      ({ index }): Place | [] => {
        const offset = binds.from + index;
        const [line, column] = lines.at(offset);
        const isHidden = binds.holes?.some(({ start, end }) => start <= offset && offset < end);
        return isHidden ? [] : { target, file, line, column, reason: 'computed_name' };
      },
    );
  });
}

/** Whether nothing outside its scope can name it. */
function isVariable(node: GraphNode, changes: Plan['changes'], naming: Naming): boolean {
  if (node.kind === 'Argument' || node.kind === 'Value') return true;
  const binder = changes.find(({ at, declares }) => at.binds && declares.includes(node))?.at;
  if (!binder || isHeld(node) || node.exported) return false;
  const isAtTop = binder.binds?.from === 0;
  return !isAtTop || naming.hidesUnexported?.(binder.file) === true;
}

/** The declarations that the compiler may merge with one of the symbols, as `declare module` does. */
function mergedWith({ symbols, changes }: Plan, meanings: readonly Meaning[]): Meaning[] {
  const isAmbient = ({ at }: Meaning): boolean => at.isAmbient === true;
  const own = changes.filter(({ declares }) => declares.some(isType));
  const others = meanings.filter(({ declares }) => declares.some((node) => isType(node) && !symbols.includes(node)));
  return own.length === 0 ? [] : own.some(isAmbient) ? others : others.filter(isAmbient);
}

/** The fields of other structs that a value may be converted to. */
function sameShaped({ changes }: Plan, meanings: readonly Meaning[]): Meaning[] {
  const [own, shapes] = [new Set(changes.map(({ at }) => at)), new Set(changes.flatMap(({ at }) => at.shape ?? []))];
  return meanings.filter(({ at }) => at.shape !== undefined && shapes.has(at.shape) && !own.has(at));
}

/** A framework that finds a symbol by its name loses it, however many other users it has. */
async function frameworkPlaces(memo: Memo, { finder, symbols, target, name }: Plan): Promise<Place[]> {
  const subjects = (await subjectsOf(memo, symbols)).map((subject) => ({ ...subject, isUsed: false }));
  const places = await unnamedPlaces(memo, finder.loaders, subjects);
  // Reflection, and so JSON, passes over what is private.
  if (finder.naming.privateTo?.(target.name) === 'package') return [];
  const isHidden = finder.naming.privateTo?.(name) === 'package';
  return [
    ...places.filter(({ reason }) => reason === 'library' || reason === 'convention'),
    ...(isHidden ? symbols.filter(isMember).map((node) => ownPlace(node, 'library')) : []),
  ];
}

/** Whoever is handed a function may call it with the names of its parameters. */
async function parameterPlaces({ finder: { reader, loaders, naming }, symbols }: Plan): Promise<Place[]> {
  const parameters = naming.hasKeywordArguments ? symbols.filter(({ kind }) => kind === 'Argument') : [];
  const found = parameters.map(async (parameter): Promise<Place[]> => {
    const callables = await reader.nodes(parameter.parent ? [parameter.parent] : []);
    const [uses, overriders, decorated] = await Promise.all([
      reader.links(idsOf(callables), ['uses'], 'in'),
      overridersOf(reader, idsOf(callables)),
      Promise.all(callables.map((node) => isDecorated(loaders, node))),
    ]);
    return [
      ...uses.flatMap((use) => placesAt(parameter, use.node, sitesOf(use, 'read'), 'library')),
      ...(overriders.some(({ file }) => file === null) ? [ownPlace(parameter, 'library')] : []),
      ...(decorated.includes(true) ? [ownPlace(parameter, 'decorator')] : []),
    ];
  });
  return (await Promise.all(found)).flat();
}

/**
 * The sites of a member that are not edited, and yet depend on its name: `v-model`, `row[key]`, or the `getSize()` that a tool writes.
 * Any other site with another spelling is an alias, `super`, an operator or a value by its position.
 */
async function otherSpellings({ finder, symbols, changes, target }: Plan, { facts }: Findings): Promise<Place[]> {
  const members = new Set(symbols.filter(isHeld));
  const sites = facts.all.filter(({ node, role }) => members.has(node) && role !== 'declaration');
  const edits = groupBy(changes, ({ at }) => at.file);
  const found = [...groupBy(sites, ({ file }) => file)].map(async ([file, own]) => {
    const lines = await finder.lines(file);
    const edited = new Set(edits.get(file)?.flatMap(({ at }) => [at.start, at.shorthand?.from]));
    return own.flatMap(({ node, line, column, role }): Place | [] => {
      const start = lines?.offset(line, column) ?? 0;
      if (edited.has(start) || edited.has(start + 1)) return [];
      if (/\[[\s(]*$/.test(lines?.text.slice(Math.max(0, start - 80), start) ?? ''))
        return { target: node, file, line, column, reason: 'computed_name' };
      const [, called = ''] = /^([\w$]+)\(/.exec(lines?.text.slice(start, start + 200) ?? '') ?? [];
      const isDerived = called !== target.name && !finder.naming.sigil && plain(called).endsWith(plain(target.name));
      const isSet = role === 'write' && componentKindOf(file) !== undefined;
      return isDerived || isSet ? { target: node, file, line, column, reason: isSet ? 'template' : 'unresolved' } : [];
    });
  });
  return (await Promise.all(found)).flat();
}
