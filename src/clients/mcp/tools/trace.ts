import { z } from 'zod';
import { isCall } from '../../../core/graph/model.ts';
import { counted } from '../../../core/wording.ts';
import { enumValue } from '../../shared/typed-document.ts';
import { wiredRoles } from '../../shared/words.ts';
import type { Call } from '../call.ts';
import type { List, Reply } from '../fit.ts';
import {
  CallersDocument,
  type CycleFragment,
  type CycleLevel,
  CyclesDocument,
  DependenciesDocument,
  IndirectDocument,
  InheritDocument,
  KindsDocument,
  OverridesDocument,
  PathDocument,
  type StepFragment,
  UsagesDocument,
  type Way,
} from '../generated/operations.ts';
import { headingOf, labelOf, placeOf } from '../rows.ts';
import { across, LISTING, needed, READ_ONLY, text, tool } from '../tool.ts';
import { flow } from './flow.ts';
import { callerLists, none, noteOnNoCallers, possibleList, treeList, usersList } from './references.ts';
import { routes } from './routes.ts';

const MAX_DEPTH = 100;

interface Question {
  symbol: string;
  kind?: string;
  to?: string;
  depth?: number;
  path?: string;
  list?: string;
}

const RELATIONS = {
  callers,
  callees,
  usages,
  dependencies,
  implementations,
  overrides: (question, call) => hierarchy(question, call, 'overrides', ['UP', 'DOWN']),
  inherit: (question, call) => hierarchy(question, call, 'inherit', ['UP', 'DOWN']),
  ancestors: (question, call) => hierarchy(question, call, 'inherit', ['UP']),
  descendants: (question, call) => hierarchy(question, call, 'inherit', ['DOWN']),
  origin: (question, call) => flow(question, 'UP', call),
  destination: (question, call) => flow(question, 'DOWN', call),
  path,
} satisfies Record<string, (question: Question, call: Call) => Promise<Reply>>;

export const trace = tool({
  name: 'trace',
  description:
    'Follows one relation of a symbol. callers includes calls through overridden methods and uses as a value. usages is every reference. origin and destination follow a value (a parameter is Cache.save.key) across calls. path needs to. cycles needs no symbol. routes lists HTTP routes, and symbol filters them. "GET /items/{id}" names a handler in any tool.',
  annotations: READ_ONLY,
  input: {
    relation: z.enum([...(Object.keys(RELATIONS) as (keyof typeof RELATIONS)[]), 'cycles', 'routes']),
    symbol: text(),
    to: text(),
    depth: z.int().min(1).max(MAX_DEPTH).optional(),
    kind: text(),
    level: z.enum(['file', 'directory', 'symbol']).describe('Of cycles').optional(),
    runtime: z.boolean().describe('Leave out type-only cycles').optional(),
    across,
    ...LISTING,
  },
  async run({ relation, symbol, ...args }, call) {
    if (relation === 'cycles') return cycles({ ...args, symbol }, call);
    if (relation === 'routes') return routes(symbol, args.path, call);
    return RELATIONS[relation]({ ...args, symbol: needed(symbol, 'symbol', relation) }, call);
  },
});

async function callers({ symbol, kind, path, depth = 1 }: Question, call: Call): Promise<Reply> {
  const { answer } = await call.read(CallersDocument, { symbol, kind, path, limit: call.limit() });
  const { target, meta } = answer;
  const isCallable = target.kind === 'Function' || target.kind === 'Method';
  return {
    head: [headingOf(target), ...noteOnNoCallers(answer, path)],
    lists: callerLists(answer),
    notes: [
      ...(isCallable ? [] : ['These are only calls of it. relation: "usages" has every reference.']),
      ...(depth > 1 ? ['callers goes one step. impact and relation: "usages" take a depth.'] : []),
    ],
    closing: call.closing(meta),
  };
}

async function usages({ symbol, kind, path, depth = 1 }: Question, call: Call): Promise<Reply> {
  const { tree } = await call.read(UsagesDocument, { symbol, kind, path, depth, limit: call.limit() });
  // Only a member overrides anything.
  const isMember = tree.target.kind === 'Method' || tree.target.kind === 'Property';
  const indirect = isMember ? (await call.read(IndirectDocument, { symbol, kind, path })).callers.indirect : 0;
  return {
    head: [headingOf(tree.target), ...(tree.total + indirect === 0 ? [none('usages', tree.meta, path)] : [])],
    lists: [usersList(tree), possibleList(tree.possible)],
    notes:
      indirect > 0
        ? [`${counted(indirect, 'caller')} may reach it through what it overrides: see relation: "callers".`]
        : [],
    closing: call.closing(tree.meta),
  };
}

async function dependencies({ symbol, kind, path, depth = 1 }: Question, call: Call): Promise<Reply> {
  const { tree } = await call.read(DependenciesDocument, { symbol, kind, path, depth, limit: call.limit() });
  return {
    head: [headingOf(tree.target), ...(tree.total === 0 ? [none('dependencies', tree.meta, path)] : [])],
    lists: [treeList('dependencies', 'Uses', 'by', tree)],
    closing: call.closing(tree.meta),
  };
}

async function callees({ symbol, kind, path, depth = 1 }: Question, call: Call): Promise<Reply> {
  // The calls are picked from the dependencies, so all of those are needed to count them.
  const { tree } = await call.read(DependenciesDocument, { symbol, kind, path, depth: 1, limit: 50_000 });
  const items = tree.items
    .map((item) => ({ ...item, sites: item.sites.filter(({ role }) => isCall(role)) }))
    .filter(({ sites }) => sites.length > 0);
  return {
    head: [headingOf(tree.target), ...(items.length === 0 ? [none('calls', tree.meta, path)] : [])],
    lists: [treeList('callees', 'Calls', 'by', { ...tree, items, total: items.length })],
    notes: depth > 1 ? ['callees goes one step. relation: "dependencies" takes a depth.'] : [],
    closing: call.closing(tree.meta),
  };
}

async function implementations(question: Question, call: Call): Promise<Reply> {
  const { resolve } = await call.read(KindsDocument, { symbol: question.symbol, kind: question.kind });
  const isMember = resolve.items.every(({ kind }) => kind === 'Method' || kind === 'Property');
  return hierarchy(question, call, isMember ? 'overrides' : 'inherit', ['DOWN']);
}

const HIERARCHY = {
  inherit: { UP: ['ancestors', 'Ancestors', 'parent of'], DOWN: ['descendants', 'Descendants', 'under'] },
  overrides: {
    UP: ['overridden', 'Overrides or implements', 'above'],
    DOWN: ['overriders', 'Overridden or implemented by', 'overrides'],
  },
} as const;

async function hierarchy(
  { symbol, kind, path, depth = MAX_DEPTH }: Question,
  call: Call,
  field: keyof typeof HIERARCHY,
  ways: Way[],
): Promise<Reply> {
  const [up, down] = [ways.includes('UP'), ways.includes('DOWN')];
  const document = field === 'inherit' ? InheritDocument : OverridesDocument;
  const answers = await call.read(document, { symbol, kind, path, depth, up, down, limit: call.limit() });
  const trees = ways.flatMap((way) => {
    const tree = answers[way];
    return tree ? { tree, words: HIERARCHY[field][way] } : [];
  });
  const { tree: weakest } = (trees.find(({ tree }) => !tree.meta.complete) ?? trees[0]) as (typeof trees)[number];
  const inherited = down ? weakest.target.inheritedImplementations : [];
  return {
    head: [
      headingOf(weakest.target),
      ...inherited.map((each) => `Implemented, for a class that inherits it, by ${headingOf(each)}`),
      ...trees.flatMap(({ tree, words: [name] }) =>
        tree.total > 0 ? [] : none(name === 'overridden' ? 'overridden members' : name, tree.meta, path),
      ),
    ],
    lists: trees.map(({ tree, words: [name, title, relation] }) => treeList(name, title, relation, tree)),
    closing: call.closing(weakest.meta),
  };
}

async function path({ symbol, to, kind, path }: Question, call: Call): Promise<Reply> {
  const target = needed(to, 'to', 'path');
  const { chain } = await call.read(PathDocument, { symbol, target, kind, path, limit: call.limit() });
  const line = ({ type, to, sites }: StepFragment, withText: boolean): string => {
    const site = sites.find(({ role }) => isCall(role)) ?? sites[0];
    const at = site ? ` at ${placeOf(site)}${withText && site.text ? `: ${site.text}` : ''}` : '';
    return `${site?.role === 'call' ? 'calls' : wiredRoles(sites) || type} ${labelOf(to)}${at}`;
  };
  const steps: List<StepFragment> = {
    name: 'steps',
    title: `Reaches ${headingOf(chain.to)}, in ${counted(chain.total, 'step')}`,
    total: chain.total,
    entries: chain.items,
    levels: [
      { lines: (entries) => entries.map((step) => line(step, true)) },
      { lacks: 'source lines', lines: (entries) => entries.map((step) => line(step, false)) },
    ],
  };
  const outcome = chain.found
    ? 'Both name the same symbol.'
    : none(`chains of dependencies to ${labelOf(chain.to)}`, chain.meta);
  return {
    head: [headingOf(chain.from), ...(chain.total === 0 ? [outcome] : [])],
    lists: [steps],
    notes: chain.found
      ? []
      : ['path does not follow a call through an interface or a parent. impact of the second symbol does.'],
    closing: call.closing(chain.meta),
  };
}

async function cycles(
  {
    level = 'file',
    runtime = false,
    kind,
    path,
    symbol,
  }: Partial<Question> & { level?: Lowercase<CycleLevel>; runtime?: boolean },
  call: Call,
): Promise<Reply> {
  const { cycles } = await call.read(CyclesDocument, {
    level: enumValue(level),
    runtime,
    kind,
    path,
    limit: call.limit(),
  });
  const shortest = ({ members, path, typeOnly }: CycleFragment): string =>
    `${counted(members.length, 'member')}${typeOnly ? ', through types only' : ''}: ${path.join(' → ')}`;
  const others = ({ members, path }: CycleFragment): string[] => {
    const shown = new Set(path);
    const rest = members.filter((member) => !shown.has(member));
    return rest.length === 0 ? [] : [`  also ${rest.join(', ')}`];
  };
  const what = `${runtime ? 'runtime ' : ''}${level} cycle`;
  const list: List<CycleFragment> = {
    name: 'cycles',
    title: counted(cycles.total, what),
    total: cycles.total,
    entries: cycles.items,
    levels: [
      { lines: (entries) => entries.flatMap((cycle) => [shortest(cycle), ...others(cycle)]) },
      { lacks: 'the other members', lines: (entries) => entries.map(shortest) },
    ],
  };
  return {
    head: cycles.total === 0 ? [none(`${what}s`, cycles.meta, path)] : [],
    lists: [list],
    notes: symbol === undefined ? [] : ['cycles takes no symbol. path keeps those with a member in a file or folder.'],
    closing: call.closing(cycles.meta),
  };
}
