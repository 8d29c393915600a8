import type { QueryCompletionsArgs, SymbolList } from '../core/generated/answers.ts';
import type { GraphNode } from '../core/graph/model.ts';
import { pageOf } from '../core/page.ts';
import { filesOfUsers } from './most-used.ts';
import { byPlace, isMember } from './symbols.ts';
import { isOfTests, isTitled } from './test-files.ts';
import { metaOf, type View } from './view.ts';

/** What someone who has typed the start of a name may mean, the likeliest first. */
export async function completions(view: View, query: QueryCompletionsArgs): Promise<SymbolList> {
  const { reader } = view;
  const start = query.text.toLowerCase();
  const names = [...new Set(await reader.names())].filter((name) => name.toLowerCase().startsWith(start));
  const [named, dependents] = names.length > 0 ? await Promise.all([reader.named(names), reader.dependencies()]) : [];
  const users = filesOfUsers(dependents ?? []);
  const match = ({ name }: GraphNode): number =>
    2 * Number(name.length === start.length) + Number(name.startsWith(query.text));
  // What a library exports may have no user in it. Each doubling of users makes up for three more letters.
  const weight = (node: GraphNode): number =>
    Math.log2(1 + (users.get(node.id)?.length ?? 0)) +
    (node.exported && !isMember(node) ? 2 : 0) -
    node.name.length / 3;
  const ranked = (named ?? [])
    .filter((node) => node.file !== null && node.kind !== 'Argument' && (start.includes(' ') || !isTitled(node)))
    .map((node) => ({ node, match: match(node), ofTests: Number(isOfTests(node)), weight: weight(node) }))
    .sort((a, b) => b.match - a.match || a.ofTests - b.ofTests || b.weight - a.weight || byPlace(a.node, b.node))
    .map(({ node }) => node);
  return { ...pageOf(ranked, query), meta: await metaOf(view, 'declarations') };
}
