import { writeSot } from '../../src/extract/kloc/own/write.ts';
import { findSnapshot } from '../../src/store/catalog.ts';
import { readGraph } from '../../src/store/export.ts';
import { extract } from './graph.ts';

/** A snapshot as `lode export --sources` writes it. */
export async function exported(store, key, number) {
  const graph = await readGraph(store, key, await findSnapshot(store, key, { number }));
  return [...writeSot(graph, { sources: true })].join('');
}

/** A folder as `lode map --sources` writes it, with the counts that a snapshot of it must have. */
export async function mapped(root) {
  const { files, gaps, packages, nodes, edges } = await extract(root);
  // `gaps` has those of the files too.
  const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const graph = { files: sorted.map((file) => ({ ...file, gaps: [] })), gaps, packages };
  return { text: [...writeSot(graph, { sources: true })].join(''), nodes: nodes.size, edges: edges.length };
}

/** How many nodes and edges a dataset stores, over all its snapshots. */
export async function factCount(app, { project, scope }) {
  const [{ facts }] = await app.cypher(
    `MATCH (n:$($label)) UNWIND [n] + [(n)-[r]->() | r] AS fact
     WITH fact WHERE fact.scope = $scope AND fact.validFrom IS NOT NULL
     RETURN count(*) AS facts`,
    { label: `Project:${project}`, scope },
  );
  return facts;
}
