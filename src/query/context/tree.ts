import type { GraphNode } from '../../core/graph/model.ts';
import { type Page, type Paging, pageOf } from '../../core/page.ts';
import type { IsListed } from '../list-filter.ts';
import type { Facts } from './facts.ts';

/** An entry before anything is read for it, so that what the limit cuts costs nothing. */
export interface Branch {
  /** What it stands for. `path` tests its file, and it is never expanded below itself. */
  subject: GraphNode;
  /** What `path` tests instead, for a group of users. */
  files?: (string | null)[];
  describe(): Facts | Promise<Facts>;
  children?(): Promise<Branch[]>;
  /** Entries that belong beside it, at its own depth. */
  aside?(): Promise<{ implementations?: Branch[]; folded?: Branch[] }>;
  /** Only the nearest of the branches with this subject gets children. */
  once?: boolean;
  /** It takes the depth of its parent. */
  free?: boolean;
}

export interface Bounds extends Paging {
  depth: number;
  root: string;
  isListed: IsListed;
}

/** An entry, with those below it and beside it. */
export type Entry = Facts & { depth: number } & Record<Slot, Entry[]>;

export type Slot = 'children' | 'implementations' | 'folded';

interface Placed {
  branch: Branch;
  depth: number;
  parent?: Placed;
  slot: Slot;
}

/**
 * Grows one side a level at a time, so that the reads of a level share their round trips. The paging applies to the top
 * level, and each level below holds `limit` entries at most.
 */
export async function grow(branches: readonly Branch[], bounds: Bounds): Promise<Page<Entry>> {
  const fits = ({ subject, files = [subject.file] }: Branch): boolean =>
    files.some((file) => bounds.isListed({ ...subject, file }));
  const page = pageOf(branches.filter(fits), bounds);
  const expanded = new Set([bounds.root]);
  const described = new Map<Placed, Promise<Facts>>();
  let { truncated } = page;
  let level = page.items.map((branch): Placed => ({ branch, depth: branch.free ? 0 : 1, slot: 'children' }));
  while (level.length > 0) {
    for (const placed of level) {
      const facts = Promise.resolve(placed.branch.describe());
      // It is awaited only after the last level, and must not count as unhandled until then.
      facts.catch(() => {});
      described.set(placed, facts);
    }
    const below = await Promise.all(level.map((placed) => expand(placed, bounds.depth, expanded)));
    const next = below.flat().filter(({ branch }) => fits(branch));
    truncated ||= next.length > bounds.limit;
    level = next.slice(0, bounds.limit);
  }

  const items: Entry[] = [];
  const entries = new Map<Placed, Entry>();
  for (const [placed, facts] of described) {
    const entry: Entry = { ...(await facts), depth: placed.depth, children: [], implementations: [], folded: [] };
    entries.set(placed, entry);
    const parent = placed.parent && entries.get(placed.parent);
    (parent?.[placed.slot] ?? items).push(entry);
  }
  return { total: page.total, truncated, items };
}

async function expand(parent: Placed, maxDepth: number, expanded: Set<string>): Promise<Placed[]> {
  const { branch, depth } = parent;
  const { id } = branch.subject;
  const isOpen = depth < maxDepth && !(branch.once ? expanded.has(id) : liesBelowItself(parent));
  if (isOpen && branch.once) expanded.add(id);
  const [children = [], { implementations = [], folded = [] } = {}] = await Promise.all([
    isOpen ? branch.children?.() : [],
    branch.aside?.(),
  ]);
  return [
    ...folded.map((branch): Placed => ({ branch, depth, parent, slot: 'folded' })),
    ...implementations.map((branch): Placed => ({ branch, depth, parent, slot: 'implementations' })),
    ...children.map((branch): Placed => ({ branch, depth: depth + 1, parent, slot: 'children' })),
  ];
}

function liesBelowItself({ branch, parent }: Placed): boolean {
  for (let above = parent; above; above = above.parent) if (above.branch.subject.id === branch.subject.id) return true;
  return false;
}
