import { groupBy } from '../../../src/core/collections.ts';
import { languageOf } from '../../../src/extract/languages/all.ts';
import { mapSources } from '../../../src/extract/syntax/map.ts';
import { readTextFiles } from '../../../src/extract/texts/text-file.ts';
import { callersAcross } from '../../../src/query/across/callers.ts';
import { impactAcross } from '../../../src/query/across/impact.ts';
import { usagesAcross } from '../../../src/query/across/usages.ts';
import { readTree } from '../../../src/workspace/files/tree.ts';
import { extract } from '../../support/graph.ts';
import { repository } from '../../support/repository.ts';
import { short, viewOf } from '../../support/view.ts';

export const DEFAULTS = {
  kind: undefined,
  path: undefined,
  diff: undefined,
  impl: false,
  excludeTests: false,
  across: true,
  depth: 1,
  limit: 100,
  offset: 0,
};

/** A project as its compiler or indexer reads it. */
export async function indexed(project, files) {
  return { ...viewOf(await extract(repository(files).root)), project };
}

/** The same from the syntax alone, which takes no time. Every name is then unresolved, as one of a missing package is. */
export async function parsed(project, files, name = project) {
  const repo = repository(files);
  const sources = Object.keys(files).filter((path) => /\.(py|go|java|rs)$/.test(path));
  const graphs = [];
  for (const [language, paths] of groupBy(sources, languageOf)) {
    const all = paths.map((path) => ({ path, text: repo.read(path), module: { folder: '', name }, documents: [] }));
    for await (const graph of mapSources(language, all)) graphs.push(graph);
  }
  return { ...viewOf({ files: graphs, ...readTextFiles(await readTree(repo.root)) }), project };
}

/** Asks in the first of some projects. A place is written `project file:line`, and a possible one ends in `?`. */
export function among(...views) {
  const origins = new Map();
  const reach = {
    views,
    gaps: [],
    note: (thing, { project }, versions) => void origins.set(thing, { project, versions }),
  };
  const place = (at, entry = at) => `${origins.get(entry).project} ${at.file}:${at.line}`;
  const placesOf = ({ items = [] } = {}) => items.flatMap((entry) => entry.sites.map((site) => place(site, entry)));
  const linesOf = (answer) => [
    ...new Set([
      ...[...placesOf(answer), ...placesOf(answer.passedAsValue)].sort(),
      ...[...placesOf(answer.unresolved), ...answer.possible.items.map((each) => place(each))]
        .map((at) => `${at}?`)
        .sort(),
      ...(answer.meta.complete ? ['complete'] : []),
    ]),
  ];
  const chainsOf = ({ items }) =>
    items.map(
      (entry) => `${entry.depth} ${origins.get(entry).project} ${short(entry.symbol)}${entry.possible ? '?' : ''}`,
    );
  return {
    reach,
    origins,
    chainsOf,
    callers: async (symbol, more = {}) => linesOf(await callersAcross(reach, { ...DEFAULTS, symbol, ...more })),
    usages: async (symbol, more = {}) => linesOf(await usagesAcross(reach, { ...DEFAULTS, symbol, ...more })),
    impact: (symbol, more = {}) => impactAcross(reach, { ...DEFAULTS, symbols: [symbol], depth: 5, ...more }),
    async versions(symbol) {
      const { items } = await callersAcross(reach, { ...DEFAULTS, symbol });
      return [...new Set(items.map((entry) => origins.get(entry).versions))];
    },
  };
}
