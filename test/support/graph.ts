import { expect, vi } from 'vitest';
import { bodyFqn } from '../../src/core/graph/model.ts';
import { extractLanguages } from '../../src/extract/indexers/extract.ts';
import { allowBuild } from '../../src/extract/indexers/permission.ts';
import { writeSot } from '../../src/extract/kloc/own/write.ts';
import { readTextFiles } from '../../src/extract/texts/text-file.ts';
import { checkGraph } from '../../src/ingest/upload/check-graph.ts';
import { part } from '../../src/ingest/upload/parts.ts';
import { readTree } from '../../src/workspace/files/tree.ts';
import { extractTypeScript } from './extract.ts';
import { repository, scratchFolder } from './repository.ts';

const VERBS = {
  call: 'calls',
  write: 'writes',
  read: 'reads',
  qualifier: 'qualifies',
  import: 'imports',
  type: 'names_type',
  import_type: 'imports_type',
};

/**
 * Extracts a fixture and holds it to `expected`, one fact a line:
 *
 *   Function a.ts:f                  a node
 *   a.ts:A -extends-> a.ts:B         an edge; `-argument 0->` has a position
 *   a.ts:f -calls-> b.ts:g           a `uses` edge with a site in that role (see VERBS)
 *   a.ts:f -calls-> ?save            an unresolved reference
 *   gap syntax_error a.ts            a gap
 *   not a.ts:f -uses-> b.ts:g        what must be absent
 *
 * Other languages go through their real indexers, so their tests start with `needs`.
 * In `a.ts:f`, `a.ts:f#g()` is a Call, `a.ts:f#=g()` its result, and `a.ts:f#x` any other Value.
 */
export async function check(files, expected, options?) {
  const graph = await extract(repository(files, options).root);
  const { facts, labels } = describe(graph);
  const wrong = expected
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '')
    .filter((line) => {
      if (!line.startsWith('not ')) return !facts.has(line);
      // An absent edge between misspelt nodes would prove nothing.
      const [, ...ends] = /^not (\S+) -.+-> (\S+)$/.exec(line) ?? [];
      return facts.has(line.slice(4)) || ends.some((end) => !end.startsWith('?') && !labels.has(end));
    });
  if (wrong.length > 0) expect.fail(`Untrue:\n${wrong.join('\n')}\n\nThe graph:\n${[...facts].join('\n')}`);
  return graph;
}

/** The whole graph of a folder, which must be well formed. */
export async function extract(root) {
  const tree = await readTree(root);
  const files = [];
  const summaries = [];
  if (tree.sourceSets.length > 0) summaries.push(...Object.values(await otherLanguages(tree, files)));
  if (tree.scripts.length > 0) summaries.push(await drain(extractTypeScript(tree), files));

  const nodes = new Map();
  for (const file of files) {
    // A shared service must take whatever an extractor makes.
    checkGraph(part.parse(JSON.parse(JSON.stringify({ part: 'file', digest: '', graph: file }))).graph);
    for (const node of file.nodes) {
      expect(nodes.has(node.id), `${node.name} in ${file.path} has an id of its own`).toBe(false);
      nodes.set(node.id, { ...node, file: file.path, fqn: node.fqn ?? bodyFqn(node, nodes.get(node.parent).fqn) });
    }
  }
  const own = [...nodes.values()];
  for (const target of files.flatMap((file) => file.targets)) if (target.file === null) nodes.set(target.id, target);
  const edges = [
    ...own.filter(({ parent }) => parent).map(({ id, parent }) => ({ type: 'contains', source: parent, target: id })),
    ...files.flatMap((file) => file.edges),
  ];

  expect(files.map((file) => file.path).sort(), 'each source once').toEqual(
    [...tree.scripts, ...tree.sourceSets.flatMap(({ sources }) => sources)].sort(),
  );
  expect(edges.filter(({ source, target }) => !nodes.has(source) || !nodes.has(target))).toEqual([]);
  const parents = new Map();
  for (const { type, target } of edges) if (type === 'contains') parents.set(target, (parents.get(target) ?? 0) + 1);
  expect(own.filter(({ id, kind }) => (parents.get(id) ?? 0) !== (kind === 'File' ? 0 : 1))).toEqual([]);
  const { texts, gaps: unread } = readTextFiles(tree);
  const gaps = [
    ...tree.gaps,
    ...unread,
    ...summaries.flatMap((each) => each.gaps),
    ...files.flatMap((file) => file.gaps),
  ];
  expect(gaps.filter(({ code }) => /^(extraction_failed|indexer_)/.test(code))).toEqual([]);

  const unresolved = files.flatMap((file) => file.unresolved);
  const named = (fqn) => [...nodes.values()].filter((node) => node.fqn === fqn && node.kind !== 'Value');
  const packages = Object.assign({}, ...summaries.map((each) => each.packages));
  return { files, nodes, edges, unresolved, gaps, packages, texts, named };
}

/** The same as a plain `Graph`, where a file's gaps are only in the file. */
export async function graphIn(root) {
  const { files, gaps, packages, texts } = await extract(root);
  const ofFiles = new Set(files.flatMap((file) => file.gaps));
  return { files, gaps: gaps.filter((gap) => !ofFiles.has(gap)), packages, texts };
}

/** A graph as the text of a sot.json. */
export function written(graph, sources = true) {
  return [...writeSot(graph, { sources })].join('');
}

/** In a new home, so that every indexer runs. */
async function otherLanguages(tree, files) {
  const home = process.env.LODE_HOME;
  vi.stubEnv('LODE_HOME', scratchFolder());
  try {
    allowBuild(tree.root, true);
    return await drain(extractLanguages(tree, {}, { signal: new AbortController().signal, onStep() {} }), files);
  } finally {
    vi.stubEnv('LODE_HOME', home);
  }
}

async function drain(run, files) {
  let next = await run.next();
  for (; !next.done; next = await run.next()) files.push(next.value);
  return next.value;
}

function describe({ nodes, edges, unresolved, gaps }) {
  const producers = new Map(edges.filter(({ type }) => type === 'produces').map((edge) => [edge.target, edge.source]));
  function label(id) {
    const { kind, name, fqn, parent } = nodes.get(id);
    if (kind !== 'Call' && kind !== 'Value') return fqn;
    if (producers.has(id)) return label(producers.get(id)).replace('#', '#=');
    return `${nodes.get(parent).fqn}#${name}${kind === 'Call' ? '()' : ''}`;
  }
  const facts = new Set<string>();
  for (const { id, kind } of nodes.values()) facts.add(`${kind} ${label(id)}`);
  for (const { type, source, target, position, sites = [] } of edges) {
    const verbs = [position === undefined ? type : `${type} ${position}`, ...sites.map(([, , role]) => VERBS[role])];
    for (const verb of verbs) facts.add(`${label(source)} -${verb}-> ${label(target)}`);
  }
  for (const { source, name, sites } of unresolved)
    for (const [, , role] of sites) facts.add(`${label(source)} -${VERBS[role]}-> ?${name}`);
  for (const { code, file } of gaps) facts.add(`gap ${code}`).add(`gap ${code} ${file}`);
  return { facts, labels: new Set([...nodes.keys()].map(label)) };
}
