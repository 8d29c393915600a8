import { append, groupBy } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { Naming } from '../../extract/languages/naming.ts';
import { namingOf } from '../../extract/languages/namings.ts';
import { isMember } from '../symbols.ts';
import type { Fact, Facts } from './facts.ts';
import type { Occurrence } from './occurrences.ts';

/**
 * What an occurrence stands for, as the ids of symbols and the keys of variables. All in one list must have the same name.
 * A shorthand has a `key` apart from its `value`, and any other occurrence has only a value.
 */
export interface Meaning {
  at: Occurrence;
  value: string[];
  key: string[];
  /** The symbols that it declares. */
  declares: GraphNode[];
  /** Whether the graph leads from a member to a function, which may be a module's export or only the value of a key. */
  mayBePassedOn: boolean;
}

/** Joins the occurrences in one file to the graph. */
export function meaningsIn(occurrences: readonly Occurrence[], facts: Facts, naming: Naming): Meaning[] {
  const read = occurrences.map((at) => ({ at, ...halvesOf(at, factsAt(at, facts), naming) }));
  const variableOf = ({ file, binding }: Occurrence): string => `${file} ${binding?.key}`;
  const declared = new Map<string, GraphNode[]>();
  for (const { at, value } of read) for (const node of at.binds ? value : []) append(declared, variableOf(at), node);

  const meanings = read.map(({ at, key, value, declares, mayBePassedOn }): Meaning => {
    const own = (declared.get(variableOf(at)) ?? []).filter(({ kind }) => kind !== 'Argument' && kind !== 'Value');
    // The compiler knows scopes that a file does not show, such as those of a namespace in several parts.
    const isOverruled =
      value.length > 0 && (at.binding?.isRough || (own.length > 0 && !own.some((node) => value.includes(node))));
    const ids = value.map(({ id }) => id);
    const isVariable = at.binding !== undefined && (at.binds !== undefined || !isOverruled);
    return {
      at,
      key: key.map(({ id }) => id),
      value: isVariable ? [variableOf(at), ...(at.binds || at.binding?.isAlias ? ids : [])] : ids,
      declares,
      mayBePassedOn,
    };
  });

  const byStart = new Map(meanings.map((each) => [each.at.start, each]));
  for (const each of meanings) {
    const { file, lines, sameAs, requiredBy } = each.at;
    const required = requiredBy === undefined ? undefined : facts.inTraitAt(file, lines.at(requiredBy));
    if (required) each.value.push(required.id);
    if (sameAs === undefined) continue;
    // The source of an alias has another name.
    const source = byStart.get(sameAs);
    const nodes = likeliest(facts.at(file, lines.at(sameAs)), 'variable');
    each.value.push(...(source?.value ?? nodes.map(({ id }) => id)));
    each.mayBePassedOn = source?.mayBePassedOn ?? false;
  }
  // The graph has one place for a member with overloads, or with a getter and a setter.
  for (const [body, pieces] of groupBy(meanings, ({ at }) => at.memberOf)) {
    const known = body === undefined ? [] : pieces.flatMap(({ declares }) => declares.map(({ id }) => id));
    for (const piece of pieces) if (piece.value.length === 0) piece.value.push(...known);
  }
  return meanings;
}

/** Whether a symbol is reached through a type or an object. */
export function isHeld(node: GraphNode): boolean {
  return isMember(node) || node.kind === 'EnumCase' || isClassConstant(node);
}

/** In a language where a constant of a class is only ever named after that, and an heir's stands in for it. */
export function isClassConstant({ kind, fqn, file }: GraphNode): boolean {
  return kind === 'Const' && fqn.includes('::') && namingOf(file ?? '')?.inheritsByName === true;
}

export function isTopLevel(node: GraphNode): boolean {
  return node.file !== null && node.parent === fileIdentity(node.file).id && !isMember(node);
}

/** The graph places a name in quotes, and a store, at the mark before it. */
function factsAt({ file, lines, start, shorthand }: Occurrence, facts: Facts): Fact[] {
  const mark = lines.text[start - 1] ?? '';
  const marked = /["'`$]/.test(mark) ? facts.at(file, lines.at(start - 1)) : [];
  const atLead =
    shorthand?.from === undefined || shorthand.from === start ? [] : facts.at(file, lines.at(shorthand.from));
  return [
    ...facts.at(file, lines.at(start)),
    ...marked.filter(({ role }) => role === 'declaration' || mark === '$'),
    ...atLead,
  ];
}

function halvesOf(
  { form, shorthand, isOfModule, isInMarkup }: Occurrence,
  facts: readonly Fact[],
  naming: Naming,
): { key: GraphNode[]; value: GraphNode[]; declares: GraphNode[]; mayBePassedOn: boolean } {
  const declares = facts.flatMap(({ role, node }) => (role === 'declaration' ? node : []));
  const sites = facts.filter(({ role }) => role !== 'declaration');
  const isImport = sites.some(({ role }) => role === 'import');
  const mayBePassedOn = (nodes: readonly GraphNode[]): boolean =>
    naming.followsValues === true && !isOfModule && !isImport && nodes.length > 0 && !nodes.some(isHeld);
  if (!shorthand) {
    const value = likeliest(sites, isOfModule ? 'variable' : form);
    return {
      key: [],
      value: [...declares, ...value],
      declares,
      mayBePassedOn: form === 'member' && mayBePassedOn(value),
    };
  }
  const isKey = ({ role, node }: Fact): boolean =>
    shorthand.isPattern
      ? isHeld(node) || (naming.followsValues === true && role !== 'write')
      : role === 'write' || (isHeld(node) && !naming.followsValues && !isInMarkup);
  const key = likeliest(sites.filter(isKey), isOfModule ? 'variable' : 'member');
  const value = likeliest(
    sites.filter((site) => !isKey(site) || isImport),
    'variable',
  );
  return shorthand.isPattern
    ? { key, value: [...declares, ...value], declares, mayBePassedOn: mayBePassedOn(key) }
    : { key: [...declares, ...key], value, declares, mayBePassedOn: false };
}

/** A site leads to a name's own symbol, and also to the function that this holds. Only the first has to keep the name. */
function likeliest(sites: readonly Fact[], form: Occurrence['form']): GraphNode[] {
  const nodes = sites.map(({ node }) => node);
  const own = nodes.filter(form === 'member' || form === 'key' || form === 'string' ? isHeld : isTopLevel);
  return own.length > 0 ? own : nodes;
}
