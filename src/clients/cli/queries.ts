import { EXIT_STATUS, LodeError, messageOf } from '../../core/errors.ts';
import { isCall } from '../../core/graph/model.ts';
import { errorOf } from '../shared/api.ts';
import type { Origin } from '../shared/origins.ts';
import { entryPointWords, wiredRoles } from '../shared/words.ts';
import { type AskOptions, ask, listFlags, post, type QueryOptions } from './ask.ts';
import { currentScope } from './client.ts';
import {
  CallersDocument,
  GrepDocument,
  PathDocument,
  type ReferenceFragment,
  ResolveDocument,
  RoutesDocument,
  SourceDocument,
  type SymbolFragment,
} from './generated/operations.ts';
import { readInputText } from './input.ts';
import { underProjects } from './origins.ts';
import {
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
import { possibleAndFooter } from './possible.ts';

type Caller = SymbolFragment & Origin & { sites: ReferenceFragment['sites']; via?: string };

export async function resolve(symbol: string, options: QueryOptions): Promise<void> {
  const page = await ask(ResolveDocument, { symbol, ...listFlags(options) }, options);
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

export async function callers(
  symbol: string,
  options: QueryOptions & { impl?: boolean; calls?: boolean },
): Promise<void> {
  // `--json` has the indirect callers among the others, and the text lists them apart.
  const listing = options.json ? { impl: options.impl } : { apart: options.impl };
  const answer = await ask(
    CallersDocument,
    { symbol, calls: options.calls, ...listing, ...listFlags(options) },
    options,
  );
  const { target, total, truncated, possible, entryPoints, indirect, indirectCallers, meta } = answer;
  const items = answer.items.map(callerOf);
  const passedAsValue = answer.passedAsValue.items.map(callerOf);
  const unresolved = answer.unresolved.items.map(callerOf);
  const rowsOfOne = (list: Caller[]): string[] =>
    table(
      list.map((caller) => [
        '',
        sitesText(caller.sites),
        shortName(caller),
        caller.via
          ? dim(`${isCall(caller.sites[0]?.role ?? '') ? '' : 'as a value, '}via ${safe(caller.via)}`)
          : dim(wiredRoles(caller.sites)),
      ]),
    ).flatMap((row, at) => [
      row,
      ...new Set(list[at]?.sites.flatMap(({ line, call }) => (call ? `    ${dim(String(line))} ${safe(call)}` : []))),
    ]);
  const rows = (list: Caller[]): string[] => underProjects(list, rowsOfOne);
  const unknown = answer.unresolved.lines.flatMap(({ sites, ...origin }) =>
    sites.map((site) => ({ ...site, ...origin, reason: 'unresolved' as const })),
  );
  const unsure = { ...possible, total: possible.total + unknown.length, items: [...possible.items, ...unknown] };
  const json = {
    target,
    total,
    truncated,
    items,
    passedAsValue,
    passedAsValueTotal: answer.passedAsValue.total,
    unresolved,
    unresolvedTotal: answer.unresolved.total,
    possible,
    entryPoints,
    indirect,
    meta,
  };
  print(options, json, () => [
    heading(target),
    ...entryPoints.map((each) => safe(entryPointWords(each))),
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
    ...(indirect > 0
      ? [
          `${counted(indirect, 'more caller')} may reach it through what it overrides${options.impl ? '' : ': add --impl'}`,
        ]
      : []),
    ...(indirectCallers ? [...rows(indirectCallers.items.map(callerOf)), ...moreLine(indirectCallers, options)] : []),
    ...possibleAndFooter(unsure, meta),
  ]);
}

function callerOf({ symbol, sites, via, ...origin }: ReferenceFragment): Caller {
  return { ...symbol, sites, via: via?.fqn, ...origin };
}

export async function grep(
  text: string,
  options: QueryOptions & { regex?: boolean; ignoreCase?: boolean; word?: boolean },
): Promise<void> {
  const { regex, ignoreCase, word } = options;
  const answer = await ask(GrepDocument, { text, regex, ignoreCase, word, ...listFlags(options) }, options);
  print(options, answer, () => [
    answer.total === 0 ? 'No line matches' : counted(answer.total, 'line'),
    ...underProjects(answer.items, (hits) =>
      table(hits.map((hit) => ['', placeOf(hit), hit.owner ? dim(shortName(hit.owner)) : '', safe(hit.text)])),
    ),
    ...moreLine(answer, options),
    ...footer(answer.meta),
  ]);
}

export async function routes(text: string | undefined, options: QueryOptions): Promise<void> {
  const answer = await ask(RoutesDocument, { text, ...listFlags(options) }, options);
  print(options, answer, () => [
    answer.total === 0 ? 'No routes are known' : counted(answer.total, 'route'),
    ...table(
      answer.items.map(({ method, path, handler }) => [
        '',
        safe(method),
        safe(path),
        shortName(handler),
        dim(placeOf(handler)),
      ]),
    ),
    ...moreLine(answer, options),
    ...footer(answer.meta),
  ]);
}

export async function path(from: string, to: string, options: QueryOptions): Promise<void> {
  const answer = await ask(PathDocument, { symbol: from, target: to, ...listFlags(options) }, options);
  print(options, answer, () => [
    ...(answer.found
      ? [
          heading(answer.from),
          ...table(
            answer.items.map(({ type, to, sites }) => [
              '',
              type !== 'uses' ? type : sites.some(({ role }) => role === 'call') ? 'calls' : wiredRoles(sites) || type,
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
  const answer = await ask(SourceDocument, { symbol, kind: options.kind, path: options.path }, options);
  const { target, text, startLine, startColumn, meta } = answer;
  print(options, answer, () => [heading(target), ...numbered(text, startLine, startColumn), ...footer(meta)]);
}

export async function graphql(query: string, options: AskOptions & { variables?: string }): Promise<void> {
  const variables = parseVariables(options.variables ?? '{}');
  const scope = options.sot === undefined ? currentScope(options) : undefined;
  const text = query === '-' ? await readInputText() : query;
  // A question may be sent twice.
  const reply = await post(scope, text, variables, { ...options, isQuestion: !/(^|})[ \t,]*mutation\b/m.test(text) });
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
