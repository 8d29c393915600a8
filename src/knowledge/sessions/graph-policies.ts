import ignore from 'ignore';
import { compareText, groupBy, remembered } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { liesIn } from '../../core/paths.ts';
import { cycles } from '../../query/cycles.ts';
import { isType, lineOf } from '../../query/symbols.ts';
import { unused } from '../../query/unused/unused.ts';
import type { View } from '../../query/view.ts';
import { loadsIn } from './loaded-files.ts';
import type { Policy } from './policies.ts';

/* The policies that one snapshot is enough for. `check` holds it against a baseline, and a session against its checkpoint. */

/** How a baseline names an occurrence, in words that hold no line. A cycle is the list of its files. */
export type Entry = string | string[];

export interface Occurrence {
  entry: Entry;
  message: string;
  fix: string;
  file: string;
  line?: number;
}

export interface Occurrences {
  /** Those that the given entries do not accept. */
  found: Occurrence[];
  /** The entries that would accept all. */
  entries: Entry[];
  /** How many occurrences the given entries accept. */
  accepted: number;
  /** How many of the given entries no longer occur. */
  gone: number;
  /** What could hide an occurrence, beside the snapshot's own gaps. */
  gaps?: readonly Gap[];
}

const PART = / \(part\)$/;
const ALL = { kind: undefined, path: undefined, excludeTests: false, limit: Number.MAX_SAFE_INTEGER, offset: 0 };

export const GRAPH_POLICIES = {
  async no_new_cycles(view, _, accepted) {
    const query = { level: 'FILE', runtime: true, ...ALL } as const;
    const [all, { items, baseline }] = await Promise.all([
      cycles(view, { ...query, accepted: undefined }),
      cycles(view, { ...query, accepted: accepted.map((entry) => ({ members: [entry].flat(), typeOnly: false })) }),
    ]);
    const found = items.map(async ({ members, path, change }) => {
      const [file = '', next = ''] = path;
      const own = await view.reader.declarationsIn([fileIdentity(file).id]);
      return {
        entry: members.toSorted(),
        file,
        line: (
          await firstLines(
            view.reader,
            [fileIdentity(file), ...own].map(({ id }) => id),
          )
        ).get(pairOf(file, next)),
        message: `${change === 'new' ? 'There is a new cycle' : 'A cycle has grown'}: ${path.join(' → ')}.`,
        fix: 'Remove one of these imports, make it an import of types only, or move what the files share into another.',
      };
    });
    const entries = all.items.map(({ members }) => members.toSorted());
    return {
      found: await Promise.all(found),
      entries,
      accepted: entries.length - items.length,
      gone: baseline?.gone.length ?? 0,
    };
  },

  /** An import for its effects alone refers to no name, and a file that does not parse can lose its references. */
  async no_broken_references({ gaps, confinedTo = '' }, _, accepted) {
    const broken = gaps.flatMap(({ code, file, message }) => {
      if ((code !== 'unresolved_import' && code !== 'syntax_error') || !file || !liesIn(file, confinedTo)) return [];
      // Each import that fails has a gap, and its message holds no line.
      const entry = code === 'syntax_error' ? `${file} has a syntax error` : message;
      return { entry, file, message, fix: 'Mend that file.' };
    });
    return against(accepted, broken);
  },

  async boundaries({ reader }, { forbid }, accepted) {
    const nodes = await reader.dependencies();
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const found = new Map<string, Occurrence & { entry: string }>();
    const users = new Set<NodeId>();
    const sources = forbid.map(({ from }) => matcher(from));
    const loads = await loadsIn(
      reader,
      (await reader.files()).filter((file) => sources.some((fits) => fits(file))),
    );
    for (const { from, to, reason } of forbid) {
      const [isSource, isTarget] = [matcher(from), matcher(to)];
      const refuse = (file: string, used: string, line?: number): boolean => {
        if (used === file || !isTarget(used)) return false;
        const entry = pairOf(file, used);
        found.set(entry, {
          entry,
          file,
          line: found.get(entry)?.line ?? line,
          message: `${file} depends on ${used}, and ${from} may not depend on ${to}.`,
          fix: reason ?? 'Remove the dependency, or reach it through code that may have it.',
        });
        return true;
      };
      for (const { id, file, uses } of nodes.filter(({ file }) => isSource(file)))
        for (const used of uses.flatMap(({ target }) => byId.get(target) ?? []))
          if (refuse(file, used.file)) users.add(id);
      for (const load of loads.filter((each) => isSource(each.from))) refuse(load.from, load.to, load.line);
    }
    const lines = await firstLines(reader, [...users]);
    return against(
      accepted,
      [...found]
        .sort(([a], [b]) => compareText(a, b))
        .map(([pair, each]) => ({ ...each, line: lines.get(pair) ?? each.line })),
    );
  },

  async no_new_unused(view, _, accepted) {
    const { items, meta } = await unused(view, ALL);
    const inside = await view.reader.declarationsIn(items.map(({ symbol }) => symbol.id));
    const children = groupBy(inside, ({ parent }) => parent);
    const partsOf = (node: GraphNode): string[] =>
      node.kind === 'File' || isType(node)
        ? (children.get(node.id) ?? []).flatMap((part) => [part.fqn, ...partsOf(part)])
        : [];
    const all = items.map(({ symbol, usedBy }) => ({
      entry: symbol.fqn,
      file: symbol.file as string,
      line: lineOf(symbol) ?? undefined,
      message: `${symbol.fqn} is ${usedBy.length > 0 ? 'used only by unused code' : 'unused'}.`,
      fix: 'Delete it, with the imports that name it.',
      // When a part of a dead file or class comes into use, the rest is listed in its place.
      parts: partsOf(symbol),
    }));
    return {
      ...against(accepted, all),
      gaps: meta.gaps.filter(({ code }) => code === 'stale' || code === 'unchecked'),
    };
  },
} satisfies Record<string, (view: View, policy: Policy, accepted: readonly Entry[]) => Promise<Occurrences>>;

export type GraphPolicyName = keyof typeof GRAPH_POLICIES;

/** An occurrence's `parts` are accepted with it, should they come to occur by themselves. */
function against(accepted: readonly Entry[], all: (Occurrence & { entry: string; parts?: string[] })[]): Occurrences {
  // macOS may spell a file's accents otherwise than the machine that checks it.
  const given = accepted.map((entry) => String(entry).normalize());
  const known = new Set(given.map((entry) => entry.replace(PART, '')));
  const present = new Set(all.map(({ entry }) => entry.normalize()));
  const entries = all.flatMap(({ entry, parts = [] }) => [entry, ...parts.map((part) => `${part} (part)`)]);
  return {
    found: all.flatMap(({ parts: _, ...each }) => (known.has(each.entry.normalize()) ? [] : each)),
    entries: [...new Set(entries)],
    accepted: [...present].filter((entry) => known.has(entry)).length,
    gone: new Set(given.filter((entry) => !PART.test(entry) && !present.has(entry))).size,
  };
}

function pairOf(from: string | null, to: string | null): string {
  return `${from} -> ${to}`;
}

/** For each pair of files, the first line at which one of these users refers from the one to the other. */
async function firstLines(reader: GraphReader, users: readonly NodeId[]): Promise<Map<string, number>> {
  const [nodes, uses] = await Promise.all([reader.nodes(users), reader.links(users, ['uses'], 'out')]);
  const files = new Map(nodes.map(({ id, file }) => [id, file]));
  const lines = new Map<string, number>();
  for (const { source, node, sites: [[line] = []] = [] } of uses) {
    const pair = pairOf(files.get(source) ?? null, node.file);
    if (line !== undefined) lines.set(pair, Math.min(line, lines.get(pair) ?? line));
  }
  return lines;
}

/** A pattern as `.gitignore` takes it. */
export function matcher(pattern: string): (file: string) => boolean {
  const rules = ignore({ allowRelativePaths: true, ignorecase: false }).add(pattern.replace(/^\.\//, '/'));
  const known = new Map<string, boolean>();
  return (file) => remembered(known, file, () => rules.ignores(file));
}
