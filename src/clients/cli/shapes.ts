import type { Gap } from '../../core/graph/gaps.ts';
import type { SiteSummary, SymbolSummary } from '../../query/symbols.ts';
import type { Meta } from '../../query/view.ts';

/* The GraphQL selections that the commands share, and the JSON that they become. */

export * from '../shared/selections.ts';

export interface EntryJson {
  symbol: SymbolSummary;
  depth: number;
  parent: string | null;
  sites: SiteSummary[];
}

/** In a tree, `file` and `line` are those of the first reference, not of the declaration. */
export type Branch = SymbolSummary & { depth: number; sites: SiteSummary[]; children: Branch[] };

/** An entry whose parent is on an earlier page stands at the top. */
export function treeOf(entries: readonly EntryJson[]): Branch[] {
  const top: Branch[] = [];
  const byId = new Map<string | null, Branch>();
  for (const { symbol, depth, parent, sites } of entries) {
    const { file, line } = sites[0] ?? symbol;
    const branch: Branch = { depth, ...symbol, file, line, sites, children: [] };
    (byId.get(parent)?.children ?? top).push(branch);
    byId.set(symbol.id, branch);
  }
  return top;
}

export function cleanMeta(meta: Meta): Meta {
  return { ...meta, gaps: meta.gaps.map(withoutNulls) };
}

/** GraphQL gives null for a key that JSON leaves out. */
export function withoutNulls(gap: Gap): Gap {
  return { ...gap, file: gap.file ?? undefined };
}
