import ignore from 'ignore';
import { remembered } from '../../core/collections.ts';
import type { RevisionReader } from '../../core/graph/reader.ts';
import { liesIn } from '../../core/paths.ts';
import type { Observation } from '../../core/records/memory.ts';
import type { Session, Violation } from '../../core/records/session.ts';
import { cycles } from '../../query/cycles.ts';
import type { Comparison } from '../../query/diff.ts';
import type { View } from '../../query/view.ts';
import type { Recall } from '../memory/recall.ts';
import type { Policy, PolicyName } from './policies.ts';

/** What the policies may ask about a session's work. */
export interface Evidence {
  session: Session;
  /** The one that the move is about. */
  task: string | undefined;
  now: View<RevisionReader>;
  /** The checkpoint's snapshot and how the newest differs from it. Nothing without a checkpoint, or if it is the newest. */
  sinceCheckpoint(): Promise<{ before: View<RevisionReader>; comparison(): Promise<Comparison> } | undefined>;
  changedFiles(): Promise<string[]>;
  uncommittedFiles(): Promise<string[]>;
  tasks(): Promise<Pick<Recall, 'taskGraph' | 'gaps'>>;
  observations(): Promise<Observation[]>;
}

export type Finding = Pick<Violation, 'message' | 'fix' | 'file'>;

/** What Beads and the project's settings keep there is no part of the work. */
const BOOKKEEPING = /(^|\/)\.(beads|context)\//;
const ALL = { limit: Number.MAX_SAFE_INTEGER, offset: 0 };

/** These read the graph, and would pass a change that it lacks. */
export const NEEDS_GRAPH: readonly PolicyName[] = [
  'no_new_cycles',
  'no_broken_references',
  'boundaries',
  'require_tests',
];

export const CHECKS: Record<PolicyName, (evidence: Evidence, policy: Policy) => Promise<Finding[]>> = {
  async task_ready({ task: id, tasks }) {
    if (id === undefined) return [];
    const { taskGraph, gaps } = await tasks();
    const task = taskGraph.get(id);
    // The line that could not be read may be its own, or its blocker's.
    if (gaps[0] && !task?.blocked && (!task || task.links.some((link) => !taskGraph.has(link.id))))
      return [{ message: `Whether ${id} is blocked is not known. ${gaps[0].message}`, fix: 'Mend the export.' }];
    if (!task?.blocked) return [];
    const by = task.blockedBy.join(', ');
    return [
      {
        message: `Task ${id} is ${by ? `blocked by ${by}` : 'marked as blocked'}.`,
        fix: `${by ? 'Finish that first' : 'Reopen it in Beads'}, or take one of: lode tasks --ready`,
      },
    ];
  },

  async scope({ session: { folder, filter }, changedFiles }) {
    if (folder === undefined) return [];
    return (await changedFiles())
      .filter((file) => !liesIn(file, folder) && !BOOKKEEPING.test(file))
      .map((file) => ({
        file,
        message: `${file} has changed, and lies outside the session's scope, ${filter}.`,
        fix: 'Undo that change, or make it in a session with a wider scope.',
      }));
  },

  async no_new_cycles({ now, sinceCheckpoint }) {
    const since = await sinceCheckpoint();
    if (!since || !(await since.comparison()).isRewired) return [];
    const query = {
      level: 'FILE',
      runtime: true,
      kind: undefined,
      path: undefined,
      excludeTests: false,
      ...ALL,
    } as const;
    const { items: accepted } = await cycles(since.before, { ...query, accepted: undefined });
    return (await cycles(now, { ...query, accepted })).items.map(({ path, change }) => ({
      file: path[0],
      message: `${change === 'new' ? 'There is a new cycle' : 'A cycle has grown'}: ${path.join(' → ')}.`,
      fix: 'Remove one of these imports, make it an import of types only, or move what the files share into another.',
    }));
  },

  async no_broken_references({ now, sinceCheckpoint }) {
    const since = await sinceCheckpoint();
    if (!since) return [];
    const references = (await since.comparison()).unresolved.map(({ node, name, sites }) => ({
      file: node.file as string,
      message: `${node.file}:${sites[0]?.[0] ?? 1} refers to \`${name}\`, which does not resolve.`,
      fix: 'Mend the reference or restore its target. If the target exists, give the compiler the type that leads to it.',
    }));
    // An import for its effects alone refers to no name, and a file that does not parse can lose its references.
    const known = new Set(since.before.gaps.map(({ code, file }) => `${code} ${file}`));
    const told = new Set<string | undefined>(references.map(({ file }) => file));
    const gaps = now.gaps
      .filter(({ code }) => code === 'unresolved_import' || code === 'syntax_error')
      .filter(({ code, file }) => !known.has(`${code} ${file}`) && !told.has(file));
    return [...references, ...gaps.map(({ file, message }) => ({ file, message, fix: 'Mend that file.' }))];
  },

  async boundaries({ now }, { forbid }) {
    const nodes = await now.reader.dependencies();
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const findings = new Map<string, Finding>();
    for (const { from, to, reason } of forbid) {
      const [isSource, isTarget] = [matcher(from), matcher(to)];
      for (const user of nodes.filter(({ file }) => isSource(file))) {
        for (const used of user.uses.flatMap(({ target }) => byId.get(target) ?? [])) {
          if (used.file === user.file || !isTarget(used.file)) continue;
          findings.set(`${user.file}\0${used.file}`, {
            file: user.file,
            message: `${user.file} depends on ${used.file}, and ${from} may not depend on ${to}.`,
            fix: reason ?? 'Remove the dependency, or reach it through code that may have it.',
          });
        }
      }
    }
    return [...findings.keys()].sort().map((key) => findings.get(key) as Finding);
  },

  async require_tests({ session, now, observations }) {
    const [last] = (await observations())
      .flatMap(({ runs }) => runs)
      .filter(({ scope, snapshot }) => scope === session.scope && snapshot === now.snapshot)
      .sort((a, b) => b.time - a.time);
    if (last?.passed) return [];
    return [
      {
        message: `${last ? 'The last run of the tests failed' : 'No passing run of the tests is recorded'} on snapshot ${now.snapshot}.`,
        fix: 'Run them, and if they pass: lode remember "npm test passed" --type execution --tag passed --fresh',
      },
    ];
  },

  async clean_worktree({ uncommittedFiles }) {
    return (await uncommittedFiles()).map((file) => ({
      file,
      message: `${file} has changes that are not committed.`,
      fix: 'Commit them, or put them aside with git stash.',
    }));
  },
};

/** A pattern as `.gitignore` takes it. */
function matcher(pattern: string): (file: string) => boolean {
  const rules = ignore({ allowRelativePaths: true, ignorecase: false }).add(pattern.replace(/^\.\//, '/'));
  const known = new Map<string, boolean>();
  return (file) => remembered(known, file, () => rules.ignores(file));
}
