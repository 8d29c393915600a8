import { expect, onTestFinished, vi } from 'vitest';
import { extractLanguages } from '../../src/extract/indexers/extract.ts';
import { readTree } from '../../src/workspace/files/tree.ts';
import { repository, scratchFolder } from './repository.ts';

/** A repository that is extracted again after each edit, with all that a service keeps in between. */
export async function warmRepository(files) {
  const repo = repository(files);
  const [kept, graphs, home] = [new Map(), new Map(), scratchFolder()];
  onTestFinished(() => {
    for (const warm of kept.values()) warm.close();
  });
  let states = {};
  async function run(into, ...memory) {
    const [earlier = {}, warm] = memory;
    const before = process.env.LODE_HOME;
    vi.stubEnv('LODE_HOME', warm ? home : scratchFolder());
    try {
      const tree = await readTree(repo.root);
      const control = { signal: new AbortController().signal, onStep() {} };
      const [all, joined] = [extractLanguages(tree, earlier, control, {}, warm), []];
      let next = await all.next();
      for (; !next.done; next = await all.next()) joined.push(into.set(next.value.path, next.value) && next.value.path);
      for (const file of into.keys()) if (!tree.listed.includes(file)) into.delete(file);
      return { joined, states: next.value };
    } finally {
      vi.stubEnv('LODE_HOME', before);
    }
  }
  const gapsOf = (all) => Object.values(all).flatMap(({ gaps }) => gaps);
  ({ states } = await run(graphs, {}, kept));
  return {
    ...repo,
    /** Gives the files that were joined again, after holding all graphs to those of a clean run. */
    async edit(changes, label = '') {
      repo.write(changes);
      const [warm, clean] = [await run(graphs, states, kept), new Map()];
      ({ states } = warm);
      expect(gapsOf(states), label).toEqual(gapsOf((await run(clean)).states));
      expect(graphs, label).toEqual(clean);
      return warm.joined;
    },
  };
}
