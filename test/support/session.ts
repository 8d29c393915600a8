import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { extractTypeScript, Session } from '../../src/extract/typescript/session.ts';
import { isSetting } from '../../src/source/languages.ts';
import { readTree } from '../../src/source/tree.ts';

/** Follows a folder through edits as the indexer does, with no database. */
export async function follow(root) {
  let tree = await readTree(root);
  let session = new Session(tree);
  onTestFinished(() => session.close());
  const graphs = new Map();
  const read = (files) => new Map(files.map((file) => [file, fs.readFileSync(path.join(root, file), 'utf8')]));
  let settings = read(tree.settings);
  let { memory } = drain(session.extract(tree), graphs).outcome;

  /** Extracts what has changed, holds the result to a clean run's, and gives the files that it took. */
  return async function update({ cold = false, label = '' } = {}) {
    tree = await readTree(root);
    const edited = new Map(
      [...read(tree.scripts)].flatMap(([file, text]) =>
        graphs.has(file) && graphs.get(file).text !== text ? [[file, graphs.get(file).text]] : [],
      ),
    );
    const before = settings;
    settings = read(tree.settings.filter(isSetting));
    const isSweeping = JSON.stringify([...before]) !== JSON.stringify([...settings]);
    if (cold || isSweeping) {
      session.close();
      session = new Session(tree);
    }
    for (const file of graphs.keys()) if (!tree.scripts.includes(file)) graphs.delete(file);
    const earlier = isSweeping ? undefined : { memory: JSON.parse(JSON.stringify(memory)), edited };
    const { outcome, files } = drain(session.extract(tree, earlier), graphs);
    memory = outcome.memory;

    const clean = new Map();
    const whole = drain(extractTypeScript(tree), clean).outcome;
    expect([...graphs.keys()].sort(), label).toEqual([...clean.keys()].sort());
    for (const [file, graph] of clean) expect(linesOf(graphs.get(file)), `${label} ${file}`).toEqual(linesOf(graph));
    expect(outcome.gaps, label).toEqual(whole.gaps);
    return files.sort();
  };
}

function drain(run, graphs) {
  const files: string[] = [];
  for (let next = run.next(); ; next = run.next()) {
    if (next.done) return { outcome: next.value, files };
    graphs.set(next.value.path, next.value);
    files.push(next.value.path);
  }
}

function linesOf({ nodes, edges, targets, unresolved, gaps }) {
  return [...nodes, ...edges, ...targets, ...unresolved, ...gaps].map((fact) => JSON.stringify(fact)).sort();
}
