import { contextJson } from '../../conformance/context/json.js';
/* What every `GraphReader` is compared on. */

import { EDGE_TYPES } from '../../src/core/graph/model.ts';
import { callers } from '../../src/query/callers.ts';
import { context } from '../../src/query/context/context.ts';
import { cycles } from '../../src/query/cycles.ts';
import { dependencyTree } from '../../src/query/dependencies.ts';
import { inherit, overrides, owners } from '../../src/query/hierarchy.ts';
import { findSymbols } from '../../src/query/lookup.ts';
import { shortestPath } from '../../src/query/path.ts';
import { sourceOf } from '../../src/query/source.ts';
import { SHOP } from './shop.ts';
import { viewOf } from './view.ts';

/** The shop, with what it lacks: gaps, unknown targets, rest parameters, nesting, and texts that need escaping. */
export const FIXTURE = {
  ...SHOP,
  'odd/names.ts': `
    import { missing } from './nowhere';
    import { Cache } from '../core/cache';
    /** Says "é", 😀 and \\ud83d. */
    export function join(first: string, ...rest: unknown[]): string {
      return rest.length > 0 ? join(first, 1, "a\\nb") : missing(first, () => {}, rest);
    }
    export namespace outer {
      export class Inner extends Cache {
        'a "quoted" name'(thing: any) { thing.save(); thing.save(); }
      }
    }
    export enum Size { Small }`,
  'odd/page.html': '<button onclick="join(a.save)">Save</button>',
  'odd/broken.ts': 'export function half( {',
};

/** As text that no order of keys, and no key without a value, changes. */
export function canonical(value) {
  return JSON.stringify(value, (_, inner) =>
    inner?.constructor === Object
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

/** What each method of a reader says about everything in a graph, by method. */
export async function readings(reader, { files, texts = [] }) {
  const nodes = files.flatMap((file) => [...file.nodes, ...file.targets]);
  const ids = [...new Set(nodes.map(({ id }) => id)), 'node:0000000000000000', `${nodes[0].id}.000000000000`];
  const names = [...new Set([...nodes, ...files.flatMap((file) => file.unresolved)].map(({ name }) => name)), 'absent'];
  const word = nodes.findLast(({ kind }) => kind === 'Class')?.name ?? 'absent';
  const unordered = (items) => items.map(canonical).sort();
  const found = {
    nodes: (await reader.nodes(ids)).map(canonical),
    named: unordered(await reader.named(names)),
    // A reader may leave out the others, and need not.
    'named with words': unordered((await reader.named(names, [word])).filter(({ fqn }) => fqn.includes(word))),
    variablesNamed: unordered(await reader.variablesNamed(names)),
    names: unordered(await reader.names()),
    files: unordered(await reader.files()),
    unresolvedNamed: unordered(await reader.unresolvedNamed(names)),
    unresolvedFrom: unordered(await reader.unresolvedFrom(ids)),
    dependencies: unordered((await reader.dependencies()).map((node) => ({ ...node, uses: unordered(node.uses) }))),
    fileLinks: unordered(await reader.fileLinks()),
    mentions: unordered(
      (await reader.mentions(texts.flatMap(({ mentions }) => mentions.map(([name]) => name)))) ?? [null],
    ),
    filesContaining: unordered(await holding(reader, 'SAVE')),
    text: await Promise.all(
      [...files.map((file) => file.path), ...texts.map(({ file }) => file), 'absent.ts'].map((file) =>
        reader.text(file),
      ),
    ),
  };
  for (const { id, fqn } of nodes.filter(({ kind }) => kind === 'File' || kind === 'Class'))
    found[`declarationsIn ${fqn}`] = unordered(await reader.declarationsIn([id]));
  for (const direction of ['in', 'out']) {
    for (const types of [EDGE_TYPES, ...EDGE_TYPES.map((type) => [type])])
      found[`links ${direction} ${types}`] = unordered(await reader.links(ids, types, direction));
  }
  return found;
}

/** A reader may give more files than hold the text. */
async function holding(reader, text) {
  const files = await reader.filesContaining(text);
  const texts = await Promise.all(files.map((file) => reader.text(file)));
  return files.filter((_, at) => texts[at]?.toUpperCase().includes(text));
}

/** What each query says about every symbol of a graph, errors included. */
export async function answers(reader, { files, gaps, packages }) {
  const view = { ...viewOf({ files, gaps, packages }), reader };
  const page = { limit: 1000, offset: 0 };
  const found = {};
  async function note(question, answer) {
    found[question] = canonical(
      await answer.catch((error) => {
        if (!error.details) throw error;
        return [error.code, error.message, error.details];
      }),
    );
  }
  const nodes = files.flatMap((file) => [...file.nodes, ...file.targets]);
  for (const symbol of new Set(nodes.flatMap(({ name, fqn }) => [name, fqn ?? name])))
    await note(`find ${symbol}`, findSymbols(view, { symbol }));
  for (const symbol of ['core/cache.ts:5', 'core/cache.ts:6', 'Cahce'])
    await note(`find ${symbol}`, findSymbols(view, { symbol }));
  for (const symbol of new Set<string>(nodes.filter(({ fqn }) => fqn).map(({ id }) => id))) {
    const query = { symbol, ...page };
    await note(
      `callers ${symbol}`,
      callers(view, { ...query, impl: true }).then(async (answer) => ({
        ...answer,
        indirect: await answer.indirect(),
        indirectCallers: await answer.indirectCallers(),
      })),
    );
    await note(`dependents ${symbol}`, dependencyTree(view, 'in', { ...query, depth: 3 }));
    await note(`dependencies ${symbol}`, dependencyTree(view, 'out', { ...query, depth: 3 }));
    await note(`path ${symbol}`, shortestPath(view, { from: 'main', to: symbol, ...page }));
    await note(`context ${symbol}`, context(view, { ...query, depth: 2, impl: true }).then(contextJson));
    await note(`owners ${symbol}`, owners(view, query));
    for (const direction of ['UP', 'DOWN'] as const) {
      await note(`inherit ${direction} ${symbol}`, inherit(view, { ...query, direction, depth: 3 }));
      await note(`overrides ${direction} ${symbol}`, overrides(view, { ...query, direction, depth: 3 }));
    }
    await note(`source ${symbol}`, sourceOf(view, query));
  }
  for (const level of ['FILE', 'DIRECTORY', 'SYMBOL'] as const)
    await note(`cycles ${level}`, cycles(view, { level, ...page }));
  return found;
}
