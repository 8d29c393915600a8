import { expect } from 'vitest';
import { contextLines } from '../../src/clients/cli/context.ts';
import { ContextDocument } from '../../src/clients/cli/generated/operations.ts';
import { dataOf } from '../../src/clients/shared/api.ts';
import { Lines } from '../../src/core/graph/lines.ts';
import { EDGE_TYPES, NODE_KINDS } from '../../src/core/graph/model.ts';
import { callers } from '../../src/query/callers.ts';
import { flow } from '../../src/query/flow/flow.ts';
import { impactOfSymbols } from '../../src/query/impact/impact.ts';
import { askView } from '../../src/server/graphql/sot.ts';
import { viewOf } from './view.ts';

const PAGE = { limit: 100, offset: 0 };

/** The answer that `lode context` prints. */
export async function askContext(view, symbol: string, options = {}) {
  return dataOf(await askView(view, ContextDocument, { symbol, depth: 1, ...PAGE, ...options })).answer;
}

/** The queries on a graph that `check` has given, with short answers. */
export function answersOn(graph) {
  const view = viewOf({ ...graph, gaps: [] });
  return {
    async callers(symbol: string, impl = false) {
      return (await callers(view, { symbol, impl, ...PAGE })).items.map((each) => each.symbol.fqn).sort();
    },
    async flow(symbol: string, direction: 'UP' | 'DOWN') {
      const { items } = await flow(view, { symbol, direction, depth: 3, ...PAGE });
      return items.map(({ step, expression }) => `${step} ${expression}`);
    },
    async impact(symbol: string) {
      const { items, tests } = await impactOfSymbols(view, { symbols: [symbol], depth: 3, ...PAGE });
      return {
        affected: items.map((each) => each.symbol.fqn + (each.test ? ' (test)' : '')),
        tests: (await tests()).map(({ file }) => file),
      };
    },
    async context(symbol: string) {
      return contextLines(await askContext(view, symbol)).join('\n');
    },
  };
}

/** Holds a fixture to having every kind but the `absent`, each Call once, and each site at its target's name or an alias. */
export function expectWhole({ files, nodes, edges }, absent: string[], aliases: string[] = []) {
  const kinds = new Set([...[...nodes.values()].map(({ kind }) => kind), ...edges.map(({ type }) => type)]);
  expect([...NODE_KINDS, ...EDGE_TYPES].filter((kind) => !kinds.has(kind))).toEqual(absent);
  const others = new Set<string>();
  for (const file of files) {
    const lines = new Lines(file.text);
    const places = file.nodes.filter(({ kind }) => kind === 'Call').map(({ range, span }) => `${range} ${span}`);
    expect(places).toEqual([...new Set(places)]);
    for (const { target, sites = [] } of file.edges) {
      const { name, kind } = nodes.get(target);
      for (const [line, column] of kind === 'File' ? [] : sites) {
        const [word] = /^(\w+|.)/.exec(file.text.slice(lines.offset(line, column))) as string[];
        const isConstructor = /^(constructor|__init__)$/.test(name) && /^[A-Z]/.test(word as string);
        if (word !== name && !isConstructor) others.add(word as string);
      }
    }
  }
  expect([...others].sort()).toEqual(aliases);
}
