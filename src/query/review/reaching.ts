import { append } from '../../core/collections.ts';
import type { TestFile } from '../../core/generated/answers.ts';
import { type GraphNode, isTypeOnly, type Role } from '../../core/graph/model.ts';
import type { Starts } from '../impact/starts.ts';
import { linksOf } from '../impact/test-ties.ts';
import type { ImpactWalk } from '../impact/walk.ts';
import { isOfTests } from '../test-files.ts';
import type { CodeChange } from './changes.ts';
import type { Side } from './side.ts';
import { dispatchedUses } from './users.ts';

/** By the key of a user, the keys of what it uses. A key is a node's id, or stands for a group of nodes. */
type Uses = Map<string, string[]>;

export interface Reaching {
  /** The test files that surely run it, nearest first. */
  tests: string[];
  /** Whether a test may run it in a way that the graph does not show. */
  isInDoubt: boolean;
}

/** The tests of each change. `walk` has followed all of them to their end, and `files` are the tests that it has met. */
export async function reachingOf(
  side: Side,
  walk: ImpactWalk,
  { changes: starts, shaped }: Starts,
  files: readonly TestFile[],
  changes: readonly CodeChange[],
): Promise<Map<CodeChange, Reaching>> {
  const [running, loading, guessed]: [Uses, Uses, Uses] = [new Map(), new Map(), new Map()];
  const nodes = new Map([...starts, ...walk.links, ...shaped].map(({ symbol }) => [symbol.id, symbol]));
  for (const { used, user, step, isGuess, isStart, spreads } of linksOf([...walk.links, ...shaped])) {
    if (!spreads && !isGuess) continue;
    // A type has nothing to run, so to name it is to reach it.
    const isErased = step.sites.length > 0 && step.sites.every(({ role }) => isTypeOnly(role as Role));
    const isWeak = isGuess || (isErased && used.kind !== 'Interface' && used.kind !== 'Property');
    // The walk gives a possible use to only one of several namesakes, and a model's user to only one of its fields.
    if (isWeak) append(guessed, user.id, step.type === 'may_use' ? `name ${used.name}` : used.id);
    else if (isStart) append(loading, user.id, used.id);
    else if (used.kind === 'Property' && step.to.id === used.parent) append(running, user.id, `fields ${used.parent}`);
    else if (step.to.id === used.id || step.to.id === used.parent) append(running, user.id, used.id);
    else append(guessed, user.id, used.id);
  }
  for (const { id, name } of nodes.values()) append(guessed, `name ${name}`, id);
  for (const { symbol } of starts)
    if (symbol.kind === 'Property') append(running, `fields ${symbol.parent}`, symbol.id);
  // Nor does it give a call of an interface to each implementation.
  // A test's stand-in is left out, as other tests do not run it.
  const { above, uses } = await dispatchedUses(
    side.view.reader,
    [...nodes.values()].filter((node) => !isOfTests(node)),
  );
  for (const [id, named] of above) for (const each of named) append(running, `above ${each.id}`, id);
  for (const [id, links] of uses) for (const { source } of links) append(running, source, `above ${id}`);

  const bits = new Map(files.map(({ file }, at) => [file as string | null, 1n << BigInt(at)]));
  const ofTests = [...nodes.values()].filter(isOfTests);
  const seeds = new Map(ofTests.map(({ id, file }) => [id as string, bits.get(file) ?? 0n]));
  const wanted = new Set<string>(changes.flatMap(({ parts }) => parts.map(({ id }) => id)));
  const run = spread(seeds, [running], wanted);
  // To load a file is to run the code at its top.
  const loaded = changes.some(({ symbol }) => symbol.kind === 'File') ? spread(seeds, [running, loading], wanted) : run;
  const unsure = [...ofTests.filter(({ kind }) => kind !== 'File'), ...(await openEnds(side, walk))];
  const doubted = spread(new Map([...seeds, ...unsure.map(({ id }) => [id, 1n] as const)]), [running, guessed], wanted);
  const isDriven = files.some(({ reason }) => reason === 'outside');
  return new Map(
    changes.map((change) => {
      const isFile = change.symbol.kind === 'File';
      const gains = change.parts
        .flatMap(({ id }) => (isFile ? loaded : run).get(id) ?? [])
        .sort((a, b) => a.depth - b.depth);
      const tests = new Set(gains.flatMap(({ bits }) => placesOf(bits).map((at) => (files[at] as TestFile).file)));
      const isInDoubt = isDriven || (isFile && files.length > 0) || change.parts.some(({ id }) => doubted.has(id));
      return [change, { tests: [...tests], isInDoubt }];
    }),
  );
}

/** What the walk could not follow further, and what a framework runs by other means than a route, whose requests are known. */
async function openEnds({ wired }: Side, walk: ImpactWalk): Promise<GraphNode[]> {
  const wiring = await wired.wirings.served();
  return [
    ...walk.doubts.flatMap(({ possible }) => possible.flatMap(({ user, target }) => (user ? [] : target))),
    ...walk.unfollowed.map(({ symbol }) => symbol),
    ...walk.registered.flatMap(({ symbol }) =>
      wiring.entryPointsOf(symbol.id).some(({ kind }) => kind === 'route') ? [] : symbol,
    ),
  ];
}

/** Passes sets of bits from users to what they use, all at once, and tells when each of the wanted keys gained which. */
function spread(
  seeds: ReadonlyMap<string, bigint>,
  graphs: readonly Uses[],
  wanted: ReadonlySet<string>,
): Map<string, { depth: number; bits: bigint }[]> {
  const held = new Map(seeds);
  const gains = new Map<string, { depth: number; bits: bigint }[]>();
  for (let [level, depth] = [seeds, 0]; level.size > 0; depth++) {
    const next = new Map<string, bigint>();
    for (const [key, bits] of level) {
      if (bits && wanted.has(key)) append(gains, key, { depth, bits });
      for (const used of graphs.flatMap((uses) => uses.get(key) ?? [])) {
        const has = held.get(used) ?? 0n;
        if ((bits | has) === has) continue;
        held.set(used, bits | has);
        next.set(used, (next.get(used) ?? 0n) | (bits & ~has));
      }
    }
    level = next;
  }
  return gains;
}

function placesOf(bits: bigint): number[] {
  const digits = bits.toString(2);
  return [...digits.matchAll(/1/g)].map(({ index }) => digits.length - 1 - index).reverse();
}
