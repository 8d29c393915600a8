/* What a snapshot holds, and what a clean extraction says that it should. */

import { expect } from 'vitest';
import { linksOfDependents } from '../../src/core/graph/file-links.ts';
import { InMemoryReader } from '../../src/core/graph/in-memory-reader.ts';
import { EDGE_TYPES } from '../../src/core/graph/model.ts';
import { findSnapshot } from '../../src/store/catalog.ts';
import { readGraph } from '../../src/store/export.ts';
import { clockOf, StoreReader } from '../../src/store/reader.ts';
import { extract, written } from './graph.ts';

/** A snapshot as `lode export --sources` writes it. */
export async function exported(store, key, number) {
  const graph = await readGraph(store, key, await findSnapshot(store, key, { number }));
  return written(graph);
}

/** A folder as `lode map --sources` writes it, with the counts that a snapshot of it must have. */
export async function mapped(root) {
  const { files, gaps, packages, texts, nodes, edges } = await extract(root);
  // `gaps` has those of the files too.
  const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const graph = { files: sorted.map((file) => ({ ...file, gaps: [] })), gaps, packages, texts };
  return { text: written(graph), nodes: nodes.size, edges: edges.length };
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

/** All that a snapshot holds, in the form of `extracted`. */
export async function stored(app, key, snapshot) {
  const reader = new StoreReader(app.store, key, snapshot, clockOf(60_000));
  // Asking Neo4j for the ids, and not walking from the Files, also finds the nodes that should have ended.
  const rows = await app.cypher(
    `MATCH (n:$($label)) WHERE n.scope = $scope AND n.validFrom <= $snapshot < n.validTo
       AND (n:Symbol OR n:Call OR n:Value)
     RETURN n.id AS id`,
    { label: `Project:${key.project}`, scope: key.scope, snapshot },
  );
  const ids = rows.map(({ id }) => id);
  const found = new Map((await reader.nodes(ids)).map((node) => [node.id, node]));
  const nodes = ids.map((id) => found.get(id) ?? { id });
  const links = await reader.links(ids, EDGE_TYPES, 'out');
  const unresolved = await reader.unresolvedFrom(ids);
  const paths = nodes.filter(({ kind }) => kind === 'File').map(({ file }) => file);
  return comparable({
    nodes,
    edges: links.map(({ node: _, ...edge }) => edge),
    unresolved: unresolved.map(({ node, name, sites }) => ({ source: node.id, name, sites })),
    fileLinks: await reader.fileLinks(),
    texts: await Promise.all(paths.map(async (path) => ({ path, text: await reader.text(path) }))),
  });
}

/** What a clean index of a folder would hold. */
export async function extracted(root) {
  const { nodes, edges, unresolved, files } = await extract(root);
  const texts = files.map(({ path, text }) => ({ path, text }));
  const fileLinks = linksOfDependents(await new InMemoryReader({ files, gaps: [], packages: {} }).dependencies());
  return comparable({ nodes: [...nodes.values()], edges, unresolved, fileLinks, texts });
}

/** A snapshot's Markdown as `file#anchor:line` and the last line of each section. Every Section must be in a Document. */
export async function storedSections(app, { scope, base }, snapshot) {
  const rows = await app.cypher(
    `MATCH (n:Document|Section)
     WHERE n.scope = $scope AND n.validFrom <= $snapshot < n.validTo
       OR n.scope = $base.scope AND n.validFrom <= $base.snapshot < n.validTo
         AND coalesce(n['hiddenIn_' + $scope] > $snapshot, true)
     RETURN properties(n) AS node ORDER BY n.file`,
    { scope, base: base ?? null, snapshot },
  );
  const nodes = rows.map(({ node }) => node);
  const listed = nodes.flatMap(({ sections = [], lines }) => sections.map((id, at) => ({ id, line: lines[at] })));
  const sections = nodes.filter(({ anchor }) => anchor !== undefined);
  expect(sections.map(({ id }) => id).sort()).toEqual(listed.map(({ id }) => id).sort());
  return listed.map(({ id, line }) => {
    const { file, anchor, text } = sections.find((section) => section.id === id);
    return `${file}#${anchor}:${line} ${text.split('\n').at(-1)}`;
  });
}

function comparable(lists) {
  const line = (item) => JSON.stringify(item, Object.keys(item).sort());
  return Object.fromEntries(Object.entries<object[]>(lists).map(([name, items]) => [name, items.map(line).sort()]));
}
