import { expect, test } from 'vitest';
import { inMemory } from '../../support/in-memory.ts';
import { needs } from '../../support/languages.ts';

const SITES = 'items { sites { file line } }';
const POSSIBLE = 'possible { items { file line reason } } meta { complete }';

/**
 * Who uses a symbol, as a line: `a.ts:3` for a use, `a.ts:3?string` for a possible one with its reason, and `complete`.
 * It asks for callers, or for usages if the symbol starts with `usages `.
 */
export async function usersOf(repo, question) {
  const [, symbol] = /^usages (.*)/.exec(question) ?? [];
  const answer = await repo.get(
    symbol
      ? `usages(symbol: "${symbol}") { ${SITES} ${POSSIBLE} }`
      : `callers(symbol: "${question}", impl: true) { ${SITES} passedAsValue { ${SITES} } unresolved { ${SITES} } entryPoints { kind } ${POSSIBLE} }`,
  );
  const places = ({ items = [] } = {}) =>
    items.flatMap(({ sites }) => sites.map(({ file, line }) => `${file}:${line}`));
  const all = new Set([
    ...[...places(answer), ...places(answer.passedAsValue)].sort(),
    ...places(answer.unresolved).map((place) => `${place}?unresolved`),
    ...answer.possible.items.map(({ file, line, reason }) => `${file}:${line}?${reason}`),
    ...(answer.entryPoints ?? []).flatMap(({ kind }) => (kind === 'export' ? [] : `(${kind})`)),
  ]);
  return [...all, ...(answer.meta.complete ? ['complete'] : [])].join(' ');
}

/** Extracts one project, and makes a test of each `[kind, question, answer]`. */
export function project(language, files, cases) {
  let repo: ReturnType<typeof inMemory>;
  test.for(cases)('%s', async ([, question, expected], context) => {
    if (language) needs(context, language);
    repo ??= inMemory(files);
    expect(await usersOf(await repo, question)).toBe(expected);
  });
}
