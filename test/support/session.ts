import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { ownerId } from '../../src/core/graph/ids.ts';
import { countsOf } from '../../src/extract/incremental-state.ts';
import { Compiler } from '../../src/extract/typescript/compiler.ts';
import { readTree } from '../../src/workspace/files/tree.ts';
import { extractTypeScript } from './extract.ts';

/** Follows a folder through edits as the indexer does, with no database. */
export async function follow(root) {
  let tree = await readTree(root);
  let compiler = new Compiler(tree);
  onTestFinished(() => compiler.close());
  const graphs = new Map();
  const read = (files) => new Map(files.map((file) => [file, fs.readFileSync(path.join(root, file), 'utf8')]));
  let settings = read(tree.settings);
  let { scriptState } = drain(compiler.extract(tree), graphs).outcome;

  /** Extracts what has changed, holds the result to a clean run's, and gives the files that it took. */
  return async function update({ cold = false, label = '' } = {}) {
    tree = await readTree(root);
    const edited = new Map(
      [...read(tree.scripts)].flatMap(([file, text]) =>
        graphs.has(file) && graphs.get(file).text !== text ? [[file, graphs.get(file).text]] : [],
      ),
    );
    const before = settings;
    settings = read(tree.settings);
    const isSweeping = JSON.stringify([...before]) !== JSON.stringify([...settings]);
    if (cold || isSweeping) {
      compiler.close();
      compiler = new Compiler(tree);
    }
    for (const file of graphs.keys()) if (!tree.scripts.includes(file)) graphs.delete(file);
    const earlier = isSweeping ? undefined : { scriptState: JSON.parse(JSON.stringify(scriptState)), edited };
    const { outcome, files } = drain(compiler.extract(tree, earlier), graphs);
    scriptState = outcome.scriptState;

    const clean = new Map();
    const whole = drain(extractTypeScript(tree), clean).outcome;
    expect([...graphs.keys()].sort(), label).toEqual([...clean.keys()].sort());
    for (const [file, graph] of clean) expect(linesOf(graphs.get(file)), `${label} ${file}`).toEqual(linesOf(graph));
    expect(outcome.gaps, label).toEqual(whole.gaps);
    return files.sort().map((file) => (graphs.get(file).isPatched ? `part of ${file}` : file));
  };
}

function drain(run, graphs) {
  const files: string[] = [];
  for (let next = run.next(); ; next = run.next()) {
    if (next.done) return { outcome: next.value, files };
    const { path: file, kept } = next.value;
    const whole = kept ? patched(graphs.get(file), next.value) : next.value;
    graphs.set(file, { ...whole, counts: countsOf(next.value), isPatched: kept !== undefined });
    files.push(next.value.path);
  }
}

/** Puts the facts of kept declarations back, as far down as those have moved. */
function patched(old, patch) {
  const kept = new Set(patch.kept.owners);
  const lineOf = (graph, id) => graph.nodes.find((node) => node.id === ownerId(id)).span[0];
  const by = (id) => lineOf(patch, id) - lineOf(old, id);
  const range = (id, [line, column, endLine, endColumn]) => [line + by(id), column, endLine + by(id), endColumn];
  const withSites = (fact) => ({
    ...fact,
    sites: fact.sites?.map(([line, ...rest]) => [line + by(fact.source), ...rest]),
  });
  const ofKept = (facts) => facts.filter(({ source }) => kept.has(ownerId(source))).map(withSites);
  const edges = [...patch.edges, ...ofKept(old.edges)];
  const targets = new Map([...old.targets, ...patch.targets].map((target) => [target.id, target]));
  const nodes = old.nodes
    .filter(({ id }) => kept.has(ownerId(id)))
    .map((node) => ({ ...node, range: range(node.id, node.range), span: range(node.id, node.span) }));
  return {
    ...patch,
    nodes: [...patch.nodes.filter(({ id }) => !kept.has(id)), ...nodes],
    edges,
    unresolved: [...patch.unresolved, ...ofKept(old.unresolved)],
    targets: [...targets.values()].filter(({ id }) => edges.some(({ target }) => target === id)),
  };
}

function linesOf({ nodes, edges, targets, unresolved, gaps, counts }) {
  const totals = { ...counts, externals: counts.externals.toSorted() };
  return [...nodes, ...edges, ...targets, ...unresolved, ...gaps, totals].map((fact) => JSON.stringify(fact)).sort();
}
