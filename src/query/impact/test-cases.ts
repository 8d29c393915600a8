import { groupBy } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { Loaders } from '../loaders.ts';
import { runnerEntryPointsOf } from '../possible/unnamed.ts';
import { byPlace, isCallable, isContainer } from '../symbols.ts';
import { isTitled } from '../test-files.ts';
import type { Tie } from './test-ties.ts';

const HOOK_NAME = /^(set_?up|tear_?down|pytest_|TestMain$)/i;
const HOOK_MARK = /@(Before|After)|\bautouse\s*=\s*True/;

type Part = 'case' | 'hook' | 'group' | undefined;

/**
 * For each file, the names of the tests that its ties bear on. A hook, and the code of a suite, class or file itself,
 * serves all the tests in there. Those that only start the application are left out beside any that do more.
 */
export async function casesOf(
  reader: GraphReader,
  ties: ReadonlyMap<string | null, readonly Tie[]>,
): Promise<Map<string | null, string[]>> {
  const loaders = new Loaders(reader);
  const declarations = await reader.declarationsIn([...ties.keys()].map((file) => fileIdentity(file as string).id));
  const nodes = new Map<NodeId | undefined, GraphNode>(declarations.map((node) => [node.id, node]));
  const members = groupBy(declarations.toSorted(byPlace), ({ parent }) => parent);
  const parts = new Map<NodeId | undefined, Part>(
    await Promise.all(
      declarations.map(async (node) => [node.id, await partOf(loaders, node, nodes.get(node.parent))] as const),
    ),
  );
  const under = (id: NodeId | undefined): GraphNode[] =>
    (members.get(id) ?? []).flatMap((node) => (parts.get(node.id) === 'case' ? node : under(node.id)));
  const around = (node: GraphNode | undefined): GraphNode[] =>
    !node ? [] : parts.get(node.id) === 'case' ? [node] : around(nodes.get(node.parent));

  const namesFor = (own: readonly Tie[]): string[] => {
    const served = new Set<NodeId>();
    const cases = own.flatMap(({ symbol, step }) => {
      const part = symbol.kind === 'File' ? 'group' : parts.get(symbol.id);
      // What merely holds or imports something passes it on to no test.
      const holds =
        step &&
        (step.type === 'imports' ||
          step.type === 'declares' ||
          (step.to.parent === symbol.id && step.type !== 'calls' && step.type !== 'uses'));
      if ((part === 'group' && holds && around(symbol).length === 0) || served.has(symbol.id)) return [];
      served.add(symbol.id);
      const inCase = around(symbol);
      if (inCase.length > 0) return inCase;
      return part === 'hook' ? under(symbol.parent) : part === 'group' ? under(symbol.id) : [];
    });
    return [...new Set(cases.map(({ name }) => name))];
  };
  return new Map(
    [...ties].map(([file, own]) => {
      const names = namesFor(own.filter(({ reason }) => reason !== 'starts'));
      return [file, names.length > 0 ? names : namesFor(own)];
    }),
  );
}

async function partOf(loaders: Loaders, node: GraphNode, parent: GraphNode | undefined): Promise<Part> {
  const { detail, file, name, span, range } = node;
  if (detail === 'suite' || isContainer(node)) return 'group';
  if (isTitled(node)) return 'case';
  if (!isCallable(node) || (parent && isCallable(parent))) return undefined;
  const head = span && range && (await loaders.lines(file))?.slice([span[0], span[1], range[0], range[1]]);
  if (HOOK_MARK.test(head ?? '')) return 'hook';
  const isRun = (await runnerEntryPointsOf(loaders, node)).some(({ kind }) => kind === 'test');
  return !isRun ? undefined : HOOK_NAME.test(name) ? 'hook' : 'case';
}
