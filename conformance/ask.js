import { treeOf } from '../dist/clients/cli/trees.js';
import { EXIT_STATUS, LodeError } from '../dist/core/errors.js';
import { InMemoryReader } from '../dist/core/graph/in-memory-reader.js';
import { context } from '../dist/query/context/context.js';
import { dependencyTree } from '../dist/query/dependencies.js';
import { inherit, overrides, owners } from '../dist/query/hierarchy.js';
import { findSymbols } from '../dist/query/lookup.js';
import { summaryOf } from '../dist/query/symbols.js';
import { metaOf } from '../dist/query/view.js';
import { parseQuery } from './answers/shapes.js';
import { contextJson } from './context/json.js';

/** A graph as `--sot sot.json` sees it. */
export function viewOf(graph) {
  const { gaps, packages } = graph;
  const check = Promise.resolve({ freshness: 'STALE', gaps: [] });
  return { reader: new InMemoryReader(graph), project: 'sot.json', dataset: 'sot', snapshot: 1, check, gaps, packages };
}

/** The exit status and JSON of a `lode` command line, without the cost of starting it. */
export async function ask(view, args) {
  const { command, direction, ...rest } = parseQuery(args);
  const query = { ...rest, offset: 0, direction: direction.toUpperCase() };
  const printed = (exit, json) => ({ exit, output: JSON.parse(JSON.stringify(json)) });
  try {
    return printed(0, await COMMANDS[command](view, query));
  } catch (error) {
    if (!(error instanceof LodeError)) throw error;
    return printed(EXIT_STATUS[error.code], { error: error.message, code: error.code, ...error.details });
  }
}

const COMMANDS = {
  async resolve(view, query) {
    const found = (await findSymbols(view, query)).map(summaryOf);
    if (found.length > 1) return found.slice(0, query.limit);
    return { ...found[0], truncated: false, meta: await metaOf(view, 'references') };
  },
  async owners(view, query) {
    const { chain, meta } = await owners(view, query);
    return { chain: chain.map(summaryOf), truncated: false, meta };
  },
  usages: async (view, query) => tree('target', await dependencyTree(view, 'in', query)),
  deps: async (view, query) => tree('target', await dependencyTree(view, 'out', query)),
  inherit: async (view, query) => tree('root', await inherit(view, query), query.direction),
  overrides: async (view, query) => tree('root', await overrides(view, query), query.direction),
  context: async (view, query) => contextJson(await context(view, query)),
};

function tree(head, { target, maxDepth, total, truncated, items, meta }, direction) {
  const entries = items.map((entry) => ({ ...entry, symbol: summaryOf(entry.symbol) }));
  return {
    [head]: summaryOf(target),
    direction: direction?.toLowerCase(),
    max_depth: maxDepth,
    total,
    truncated,
    tree: treeOf(entries),
    meta,
  };
}
