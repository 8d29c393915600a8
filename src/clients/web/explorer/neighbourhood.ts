import type { ShownNeighboursFragment, ShownSymbolFragment } from '../generated/operations.ts';

/** A symbol and one side of it, as `in:<id>` for its users or `out:<id>` for what it uses. */
export type Branch = `${'in' | 'out'}:${string}`;

export interface Neighbourhood {
  /** Each with the branch that a click on it opens. The centre has none, as both of its are open. */
  symbols: Map<string, { symbol: ShownSymbolFragment; branch?: Branch }>;
  uses: Map<string, { from: string; to: string }>;
  /** The branches that were cut, and by how many. */
  cutBranches: { branch: Branch; count: number }[];
}

export function parseBranch(branch: Branch): { isIn: boolean; id: string } {
  return { isIn: branch.startsWith('in:'), id: branch.slice(branch.indexOf(':') + 1) };
}

/**
 * Walks out from a symbol through the branches that have been loaded. One that nothing leads to is left out.
 * `limitOf` says how many neighbours a branch shows, and files that merely import come last.
 */
export function neighbourhoodOf(
  centre: ShownSymbolFragment,
  loaded: Map<Branch, ShownNeighboursFragment | undefined>,
  limitOf: (branch: Branch) => number,
): Neighbourhood {
  const found: Neighbourhood = {
    symbols: new Map([[centre.id, { symbol: centre }]]),
    uses: new Map(),
    cutBranches: [],
  };
  const queue: Branch[] = [`in:${centre.id}`, `out:${centre.id}`];
  for (const branch of queue) {
    const list = loaded.get(branch);
    if (!list) continue;
    const { isIn, id } = parseBranch(branch);
    const shown = list.items
      .toSorted((a, b) => Number(onlyImports(a)) - Number(onlyImports(b)))
      .slice(0, limitOf(branch));
    for (const { symbol } of shown) {
      const [from, to] = isIn ? [symbol.id, id] : [id, symbol.id];
      if (from !== to) found.uses.set(`${from} ${to}`, { from, to });
      if (found.symbols.has(symbol.id)) continue;
      const next: Branch = `${isIn ? 'in' : 'out'}:${symbol.id}`;
      found.symbols.set(symbol.id, { symbol, branch: next });
      queue.push(next);
    }
    if (list.total > shown.length) found.cutBranches.push({ branch, count: list.total - shown.length });
  }
  return found;
}

function onlyImports({ sites }: ShownNeighboursFragment['items'][number]): boolean {
  return sites.every(({ role }) => role.startsWith('import'));
}
