import type { Origin } from '../shared/origins.ts';
import { enumValue } from '../shared/typed-document.ts';
import { ask, listFlags, type Printable, type QueryOptions } from './ask.ts';
import {
  DepsDocument,
  InheritDocument,
  OverridesDocument,
  OwnersDocument,
  type PossibleFragment,
  type SiteFragment,
  type SymbolFragment,
  type TreeFragment,
  UsagesDocument,
  type Way,
} from './generated/operations.ts';
import { underProjects } from './origins.ts';
import {
  counted,
  dim,
  footer,
  heading,
  moreLine,
  placeOf,
  print,
  safe,
  shortName,
  sitesText,
  table,
} from './output.ts';
import { possibleAndFooter } from './possible.ts';

type TreeOptions = QueryOptions & { depth: number };
type HierarchyOptions = TreeOptions & { direction: Lowercase<Way> };
type Answer = Printable<TreeFragment>;

/** In a tree, `file` and `line` are those of the first reference, not of the declaration. */
type TreeNode = SymbolFragment & Origin & { depth: number; sites: SiteFragment[]; children: TreeNode[] };

export async function usages(symbol: string, options: TreeOptions): Promise<void> {
  const answer = await ask(UsagesDocument, { symbol, depth: options.depth, ...listFlags(options) }, options);
  printTree(
    answer,
    { target: answer.target, possible: answer.possible },
    counted(answer.total, 'dependent'),
    (node) => [shortName(node), references(node)],
    options,
  );
}

export async function deps(symbol: string, options: TreeOptions): Promise<void> {
  const answer = await ask(DepsDocument, { symbol, depth: options.depth, ...listFlags(options) }, options);
  printTree(
    answer,
    { target: answer.target },
    counted(answer.total, 'dependency', 'dependencies'),
    (node) => [safe(node.fqn), references(node)],
    options,
  );
}

export function inherit(symbol: string, options: HierarchyOptions): Promise<void> {
  return hierarchy(InheritDocument, options.direction === 'up' ? 'ancestor' : 'descendant', symbol, options);
}

export function overrides(symbol: string, options: HierarchyOptions): Promise<void> {
  return hierarchy(
    OverridesDocument,
    options.direction === 'up' ? 'overridden member' : 'overriding member',
    symbol,
    options,
  );
}

export async function owners(symbol: string, options: QueryOptions): Promise<void> {
  const { chain, meta } = await ask(OwnersDocument, { symbol, kind: options.kind, path: options.path }, options);
  print(options, { chain, truncated: false, meta }, () => [
    ...table(chain.map((owner) => [owner.kind, safe(owner.fqn), placeOf(owner)])),
    ...footer(meta),
  ]);
}

async function hierarchy(
  document: typeof InheritDocument | typeof OverridesDocument,
  noun: string,
  symbol: string,
  options: HierarchyOptions,
): Promise<void> {
  const { direction, depth } = options;
  const answer = await ask(
    document,
    { symbol, direction: enumValue(direction), depth, ...listFlags(options) },
    options,
  );
  printTree(
    answer,
    { root: answer.target, direction },
    counted(answer.total, noun),
    (node) => [safe(node.fqn), `${placeOf(node)}  ${dim(node.kind)}`],
    options,
  );
}

/** An entry whose parent is on an earlier page, or in another project, stands at the top. */
export function treeOf(entries: (TreeFragment['items'][number] & Origin)[]): TreeNode[] {
  const top: TreeNode[] = [];
  const byId = new Map<string, TreeNode>();
  for (const { symbol, depth, parent, sites, ...origin } of entries) {
    const { file, line } = sites[0] ?? symbol;
    const node: TreeNode = { depth, ...symbol, file, line, sites, ...origin, children: [] };
    (byId.get(`${origin.project} ${parent}`)?.children ?? top).push(node);
    byId.set(`${origin.project} ${symbol.id}`, node);
  }
  return top;
}

function printTree(
  answer: Answer,
  head: { possible?: PossibleFragment; [key: string]: unknown },
  count: string,
  cells: (node: TreeNode) => [string, string],
  options: TreeOptions,
): void {
  const { target, maxDepth, total, truncated, meta } = answer;
  const tree = treeOf(answer.items);
  const rows = (level: TreeNode[], indent: string): string[][] =>
    level.flatMap((node, at) => {
      const isLast = at === level.length - 1;
      const [name, where] = cells(node);
      const place =
        indent === '' && node.project && node.depth > 1 ? `${where}${dim(`, at depth ${node.depth}`)}` : where;
      return [
        [`${indent}${isLast ? '└─' : '├─'} ${name}`, place],
        ...rows(node.children, indent + (isLast ? '   ' : '│  ')),
      ];
    });
  print(options, { ...head, max_depth: maxDepth, total, truncated, tree, meta }, () => [
    heading(target),
    maxDepth > 1 ? `${count}, to depth ${maxDepth}` : count,
    ...underProjects(tree, (own) => table(rows(own, ''))),
    ...moreLine(answer, options),
    ...(head.possible ? possibleAndFooter(head.possible, meta) : footer(meta)),
  ]);
}

function references({ sites }: TreeNode): string {
  return `${sitesText(sites)}  ${dim([...new Set(sites.map(({ role }) => role.replace('_', ' ')))].join(', '))}`;
}
