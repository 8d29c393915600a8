import { EXIT_STATUS, LodeError, messageOf } from '../../core/errors.ts';
import type { Page } from '../../core/page.ts';
import type { ContextJson } from '../../query/context/context.ts';
import type { SiteSummary, SymbolSummary } from '../../query/symbols.ts';
import { OBSERVATION, type ObservationJson, observationLines } from '../shared/memory.ts';
import { type Argument, ask, named, paging, post, type QueryOptions, within } from './ask.ts';
import { currentScope, errorOf, type GlobalOptions } from './client.ts';
import { contextLines } from './context.ts';
import { readInput } from './input.ts';
import {
  bold,
  counted,
  dim,
  footer,
  heading,
  moreLine,
  numbered,
  placeOf,
  print,
  safe,
  shortName,
  sitesText,
  table,
  warn,
} from './output.ts';
import { REFERENCES, SITES, SYMBOL } from './shapes.ts';

export { cycles } from './cycles.ts';

interface ReferenceJson {
  symbol: SymbolSummary;
  sites: SiteSummary[];
  via: { fqn: string } | null;
}

type Caller = SymbolSummary & { sites: SiteSummary[]; via?: string };

export async function resolve(symbol: string, options: QueryOptions): Promise<void> {
  type Found = SymbolSummary & { signature: string | null };
  const page = await ask<Page<Found>>(
    'resolve',
    { ...named(symbol, options.path), ...paging(options) },
    `total truncated items { ${SYMBOL} signature }`,
    options,
  );
  const { items, total, meta } = page;
  // KLOC's array has no place to say that it was cut.
  if (options.json && page.truncated)
    warn(`These are ${items.length} of ${total} matches. Raise --limit for the rest.`);
  const json = items.map(({ signature: _, ...summary }) => summary);
  print(options, total === 1 && json[0] ? { ...json[0], truncated: false, meta } : json, () => [
    ...(total === 1
      ? items.flatMap((item) => [heading(item), ...(item.signature ? [`  ${safe(item.signature)}`] : [])])
      : [
          counted(total, 'match', 'matches'),
          ...table(items.map((item) => ['', item.kind, safe(item.fqn), placeOf(item)])),
        ]),
    ...moreLine(page, options),
    ...footer(meta),
  ]);
}

export async function callers(symbol: string, options: QueryOptions & { impl?: boolean }): Promise<void> {
  type Answer = Page<ReferenceJson> & {
    target: SymbolSummary;
    passedAsValue: Page<ReferenceJson>;
    unresolved: Page<ReferenceJson>;
    indirect: number;
  };
  const selection = `target { ${SYMBOL} } ${REFERENCES} passedAsValue { ${REFERENCES} } unresolved { ${REFERENCES} } indirect`;
  const answer = await ask<Answer>(
    'callers',
    { ...named(symbol, options.path), impl: ['Boolean!', options.impl === true], ...paging(options) },
    selection,
    options,
  );
  const { target, total, truncated, indirect, meta } = answer;
  const [items, passedAsValue, unresolved] = [answer, answer.passedAsValue, answer.unresolved].map((page) =>
    page.items.map(callerOf),
  ) as [Caller[], Caller[], Caller[]];
  const rows = (list: Caller[]): string[] =>
    table(
      list.map((caller) => [
        '',
        sitesText(caller.sites),
        shortName(caller),
        caller.via ? dim(`via ${safe(caller.via)}`) : '',
      ]),
    );
  const json = {
    target,
    total,
    truncated,
    items,
    passedAsValue,
    passedAsValueTotal: answer.passedAsValue.total,
    unresolved,
    unresolvedTotal: answer.unresolved.total,
    indirect,
    meta,
  };
  print(options, json, () => [
    heading(target),
    total === 0 ? (meta.complete ? 'No direct callers' : 'No callers are known') : counted(total, 'caller'),
    ...rows(items),
    ...moreLine(answer, options),
    ...(answer.passedAsValue.total > 0
      ? [
          `Used as a value in ${counted(answer.passedAsValue.total, 'declaration')}`,
          ...rows(passedAsValue),
          ...moreLine(answer.passedAsValue, options),
        ]
      : []),
    ...(indirect > 0 && !options.impl
      ? [`${counted(indirect, 'more caller')} may reach it through what it overrides: add --impl`]
      : []),
    ...footer(meta),
  ]);
}

function callerOf({ symbol, sites, via }: ReferenceJson): Caller {
  return { ...symbol, sites, via: via?.fqn };
}

export async function context(
  symbol: string,
  options: QueryOptions & { depth: number; impl?: boolean; direct?: boolean; withImports?: boolean },
): Promise<void> {
  const switches = (['impl', 'direct', 'withImports'] as const).map((name): [string, Argument] => [
    name,
    ['Boolean!', options[name] === true],
  ]);
  const args: Record<string, Argument> = {
    ...named(symbol, options.path),
    depth: ['Int!', options.depth],
    ...Object.fromEntries(switches),
    ...paging(options),
  };
  const answer = await ask<ContextJson & { known: { observations: ObservationJson[] } }>(
    'context',
    args,
    `target { ${SYMBOL} } maxDepth usedBy uses definition truncated totals { usedBy uses }
     known: target { observations { ${OBSERVATION} } }`,
    options,
  );
  const { known, ...found } = answer;
  const observations = known.observations.length > 0 ? known.observations : undefined;
  const json = { ...found, target: { ...found.target, signature: found.definition.signature }, observations };
  print(options, json, () => [
    ...contextLines(json),
    ...(observations ? ['', `${bold('Observations')} (${observations.length})`] : []),
    ...known.observations.flatMap(observationLines).map((line) => `  ${safe(line)}`),
    ...footer(json.meta),
  ]);
}

export async function path(from: string, to: string, options: QueryOptions): Promise<void> {
  type Step = { type: string; from: SymbolSummary; to: SymbolSummary; sites: SiteSummary[] };
  type Answer = Page<Step> & { from: SymbolSummary; to: SymbolSummary; found: boolean };
  const ends = `from { ${SYMBOL} } to { ${SYMBOL} }`;
  const answer = await ask<Answer>(
    'path',
    { from: named(from).symbol, to: named(to).symbol, path: within(options.path), ...paging(options) },
    `${ends} found total truncated items { type ${ends} ${SITES} }`,
    options,
  );
  print(options, answer, () => [
    ...(answer.found
      ? [
          heading(answer.from),
          ...table(
            answer.items.map(({ type, to, sites }) => [
              '',
              type === 'uses' && sites.some(({ role }) => role === 'call') ? 'calls' : type,
              safe(to.fqn),
              sites.length > 0 ? `at ${sitesText(sites)}` : '',
            ]),
          ),
        ]
      : [`No chain of dependencies leads from ${safe(answer.from.fqn)} to ${safe(answer.to.fqn)}.`]),
    ...moreLine(answer, options),
    ...footer(answer.meta),
  ]);
  if (!answer.found) process.exitCode = EXIT_STATUS.NOT_FOUND;
}

export async function source(symbol: string, options: QueryOptions): Promise<void> {
  type Answer = { target: SymbolSummary; text: string; startLine: number; startColumn: number };
  const answer = await ask<Answer>(
    'source',
    named(symbol, options.path),
    `target { ${SYMBOL} } text startLine startColumn`,
    options,
  );
  const { target, text, startLine, startColumn, meta } = answer;
  print(options, answer, () => [heading(target), ...numbered(text, startLine, startColumn), ...footer(meta)]);
}

export async function graphql(
  query: string,
  options: GlobalOptions & { at?: string; fresh?: boolean; sot?: string; variables?: string },
): Promise<void> {
  const variables = parseVariables(options.variables ?? '{}');
  const scope = options.sot === undefined ? currentScope(options) : undefined;
  const text = query === '-' ? new TextDecoder().decode(await readInput()) : query;
  const reply = await post(text, variables, scope, options);
  print({ json: true }, reply, () => []);
  if (reply.errors?.[0]) process.exitCode = EXIT_STATUS[errorOf(reply.errors[0]).code];
}

function parseVariables(json: string): Record<string, unknown> {
  try {
    const variables: unknown = JSON.parse(json);
    if (typeof variables !== 'object' || variables === null || Array.isArray(variables))
      throw new Error('it is not an object');
    return variables as Record<string, unknown>;
  } catch (error) {
    throw new LodeError('BAD_INPUT', `--variables takes a JSON object: ${messageOf(error)}`);
  }
}
