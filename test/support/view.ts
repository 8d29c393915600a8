import { InMemoryReader } from '../../src/core/graph/in-memory-reader.ts';
import { factsOf } from '../../src/store/facts.ts';
import { extract } from './graph.ts';
import { repository } from './repository.ts';

/** A fixture's graph in memory, as queries see a fresh snapshot that has no gaps. */
export async function viewOfSource(files) {
  return viewOf({ ...(await extract(repository(files).root)), gaps: [] });
}

export function viewOf(graph) {
  const owners = () => graph.files.flatMap((file) => factsOf(file).owners);
  const revisions = async () => new Map(owners().map(({ id, revision }) => [id, revision]));
  return {
    reader: Object.assign(new InMemoryReader(graph), { revisions }),
    project: 'p',
    dataset: 'd',
    snapshot: 1,
    check: Promise.resolve({ freshness: 'FRESH' as const, gaps: [] }),
    gaps: graph.gaps,
    packages: graph.packages ?? {},
  };
}

/** `Cache.save`, or a File's path. */
export function short({ fqn }) {
  return fqn.slice(fqn.indexOf(':') + 1);
}

/** One line for each affected symbol: its depth, its chain and its marks. */
export function chains({ items }) {
  return items.map(({ symbol, depth, path, ...marks }) =>
    [
      depth,
      short(symbol),
      ...path.map(({ type, to }) => `-${type}-> ${short(to)}`),
      ...['dynamic', 'structural', 'possible', 'test'].filter((mark) => marks[mark]).map((mark) => `(${mark})`),
    ].join(' '),
  );
}
