import { append, compareText, groupBy } from '../../core/collections.ts';
import type { Hotspot } from '../../core/generated/answers.ts';
import type { NodeId } from '../../core/graph/model.ts';
import { type Alteration, type Commit, titleOf } from '../../core/records/memory.ts';
import { generatedFilter, type ListQuery, listFilter } from '../../query/list-filter.ts';
import { parseKind } from '../../query/lookup.ts';
import { isoTime } from '../../query/moment.ts';
import { filesOfUsers } from '../../query/most-used.ts';
import { byPlace, isCallable } from '../../query/symbols.ts';
import { isOfTests } from '../../query/test-files.ts';
import type { View } from '../../query/view.ts';

/** A commit that edits more files, or more declarations, is about none of them. docs/reference/hotspots.md states these. */
const MAX_FILES = 30;
const MAX_EDITED = 100;
const BOT = /\[bot\]|(^|[ _-])bot($|@)|^(dependabot|renovate|github-actions)\b/i;
const FORMATTING =
  /^\W*(style(\(.*\))?:|(\w+(\(.*\))?: *)?((re|auto-?)format(ted|ting)?\b|(format(ted|ting)?|fmt|lint)( (the |all )?(code|files|everything)\b| with\b|\W*$)|(run|ran|apply|applied) (prettier|black|biome|ruff|gofmt|rustfmt|cargo fmt|(the )?format)))/i;
/** After this long, a commit counts half for who knows the code. */
const HALF_LIFE_MS = 180 * 86_400_000;

/** Whether a person made it for a few places. The first commit of a repository only brings in what was there. */
export function isFocused(commit: Commit): boolean {
  const { parents, changes, author, email } = commit;
  const edited = changes.filter((change) => change !== 'removed').length;
  return (
    parents.length > 0 &&
    edited > 0 &&
    edited <= MAX_FILES &&
    !BOT.test(author) &&
    !BOT.test(email) &&
    !FORMATTING.test(titleOf(commit))
  );
}

/** The declarations that some commits, the newest first, have changed: by those commits times the logarithm of their users. */
export async function hotspotsOf(
  view: View,
  commits: readonly Commit[],
  links: ReadonlyMap<string, readonly [NodeId, Alteration][]>,
  query: ListQuery & { kind?: string },
): Promise<Hotspot[]> {
  const { reader } = view;
  const kind = query.kind ? parseKind(query.kind) : undefined;
  const [isListed, isGenerated, dependents, found] = await Promise.all([
    listFilter(view, query),
    generatedFilter(reader),
    reader.dependencies(),
    reader.nodes([...new Set([...links.values()].flat().map(([id]) => id))]),
  ]);
  const nodes = new Map(found.map((node) => [node.id, node]));
  const changedBy = new Map<NodeId, Commit[]>();
  const edited = new Set<NodeId>();
  for (const commit of commits) {
    const own = (links.get(commit.id) ?? []).filter(([, change]) => change === 'changed' || change === 'added');
    if (own.filter(([, change]) => change === 'changed').length > MAX_EDITED) continue;
    // A class does not change with each of its methods.
    const holders = new Set(
      own.flatMap(([id]) => nodes.get(id) ?? []).flatMap((node) => (isCallable(node) && node.parent) || []),
    );
    for (const [id, change] of new Map(own)) {
      if (change === 'changed' && holders.has(id)) continue;
      append(changedBy, id, commit);
      if (change === 'changed') edited.add(id);
    }
  }
  const users = filesOfUsers(dependents);
  const names = namesOf(commits);
  return found
    .filter((node) => edited.has(node.id) && node.kind === (kind ?? node.kind) && isListed(node))
    .map((symbol) => {
      const own = changedBy.get(symbol.id) as [Commit, ...Commit[]];
      const used = users.get(symbol.id)?.length ?? 0;
      return {
        item: {
          symbol,
          commits: own.length,
          users: used,
          authors: authorsOf(own, names),
          changedAt: isoTime(own[0].time),
        },
        score: own.length * Math.log2(2 + used),
        isAside: isOfTests(symbol) || isGenerated(symbol.file ?? ''),
      };
    })
    .sort((a, b) => Number(a.isAside) - Number(b.isAside) || b.score - a.score || byPlace(a.item.symbol, b.item.symbol))
    .map(({ item }) => item);
}

/** By address, the name that was last used with it. */
function namesOf(commits: readonly Commit[]): Map<string, string> {
  return new Map(commits.toReversed().flatMap(({ email, author }) => (email ? [[email.toLowerCase(), author]] : [])));
}

function authorsOf(commits: readonly [Commit, ...Commit[]], names: ReadonlyMap<string, string>): string[] {
  const weightOf = (own: Commit[]): number =>
    own.reduce((sum, { time }) => sum + 0.5 ** ((commits[0].time - time) / HALF_LIFE_MS), 0);
  return [...groupBy(commits, ({ author, email }) => names.get(email.toLowerCase()) ?? author)]
    .sort(([a, ofA], [b, ofB]) => weightOf(ofB) - weightOf(ofA) || compareText(a, b))
    .map(([name]) => name);
}
