import type { RevisionReader } from '../../core/graph/reader.ts';
import { liesIn } from '../../core/paths.ts';
import type { Observation } from '../../core/records/memory.ts';
import type { Session, Violation } from '../../core/records/session.ts';
import type { Comparison } from '../../query/diff.ts';
import type { View } from '../../query/view.ts';
import type { Recall } from '../memory/recall.ts';
import { GRAPH_POLICIES, type GraphPolicyName, type Occurrences } from './graph-policies.ts';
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

/** These read the graph, and would pass a change that it lacks. */
export const NEEDS_GRAPH: readonly PolicyName[] = [
  'no_new_cycles',
  'no_broken_references',
  'no_new_unused',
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

  async no_new_cycles(evidence, policy) {
    const since = await evidence.sinceCheckpoint();
    return since && (await since.comparison()).isRewired ? newSinceCheckpoint('no_new_cycles', evidence, policy) : [];
  },

  no_new_unused: (evidence, policy) => newSinceCheckpoint('no_new_unused', evidence, policy),

  async no_broken_references(evidence, policy) {
    const since = await evidence.sinceCheckpoint();
    if (!since) return [];
    const references = (await since.comparison()).unresolved.map(({ node, name, sites }) => ({
      file: node.file as string,
      message: `${node.file}:${sites[0]?.[0] ?? 1} refers to \`${name}\`, which does not resolve.`,
      fix: 'Mend the reference or restore its target. If the target exists, give the compiler the type that leads to it.',
    }));
    const told = new Set<string | undefined>(references.map(({ file }) => file));
    const files = await newSinceCheckpoint('no_broken_references', evidence, policy);
    return [...references, ...files.filter(({ file }) => !told.has(file))];
  },

  boundaries: async ({ now }, policy) => findingsOf(await GRAPH_POLICIES.boundaries(now, policy, [])),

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

/** The checkpoint is a session's baseline. */
async function newSinceCheckpoint(name: GraphPolicyName, evidence: Evidence, policy: Policy): Promise<Finding[]> {
  const since = await evidence.sinceCheckpoint();
  if (!since) return [];
  const { entries } = await GRAPH_POLICIES[name](since.before, policy, []);
  return findingsOf(await GRAPH_POLICIES[name](evidence.now, policy, entries));
}

function findingsOf({ found }: Occurrences): Finding[] {
  return found.map(({ file, message, fix }) => ({ file, message, fix }));
}
