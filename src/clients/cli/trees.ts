import type { Page } from '../../core/page.ts';
import type { SymbolSummary } from '../../query/symbols.ts';
import type { Meta } from '../../query/view.ts';
import { type Argument, ask, named, paging, type QueryOptions } from './ask.ts';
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
import { type Branch, type EntryJson, SITES, SYMBOL, treeOf } from './shapes.ts';

type TreeOptions = QueryOptions & { depth: number };
type HierarchyOptions = TreeOptions & { direction: 'up' | 'down' };
type Answer = Page<EntryJson> & { target: SymbolSummary; maxDepth: number; meta: Meta };

export async function usages(symbol: string, options: TreeOptions): Promise<void> {
  const answer = await askTree('usages', symbol, options);
  printTree(
    answer,
    { target: answer.target },
    counted(answer.total, 'dependent'),
    (branch) => [shortName(branch), references(branch)],
    options,
  );
}

export async function deps(symbol: string, options: TreeOptions): Promise<void> {
  const answer = await askTree('deps', symbol, options);
  printTree(
    answer,
    { target: answer.target },
    counted(answer.total, 'dependency', 'dependencies'),
    (branch) => [safe(branch.fqn), references(branch)],
    options,
  );
}

export function inherit(symbol: string, options: HierarchyOptions): Promise<void> {
  return hierarchy('inherit', options.direction === 'up' ? 'ancestor' : 'descendant', symbol, options);
}

export function overrides(symbol: string, options: HierarchyOptions): Promise<void> {
  return hierarchy(
    'overrides',
    options.direction === 'up' ? 'overridden member' : 'overriding member',
    symbol,
    options,
  );
}

export async function owners(symbol: string, options: QueryOptions): Promise<void> {
  const { chain, meta } = await ask<{ chain: SymbolSummary[] }>(
    'owners',
    named(symbol, options.path),
    `chain { ${SYMBOL} }`,
    options,
  );
  print(options, { chain, truncated: false, meta }, () => [
    ...table(chain.map((owner) => [owner.kind, safe(owner.fqn), placeOf(owner)])),
    ...footer(meta),
  ]);
}

async function hierarchy(field: string, noun: string, symbol: string, options: HierarchyOptions): Promise<void> {
  const { direction } = options;
  const answer = await askTree(field, symbol, options, { direction: ['Way!', direction.toUpperCase()] });
  printTree(
    answer,
    { root: answer.target, direction },
    counted(answer.total, noun),
    (branch) => [safe(branch.fqn), `${placeOf(branch)}  ${dim(branch.kind)}`],
    options,
  );
}

function askTree(
  field: string,
  symbol: string,
  options: TreeOptions,
  more: Record<string, Argument> = {},
): Promise<Answer> {
  const selection = `target { ${SYMBOL} } maxDepth total truncated items { symbol { ${SYMBOL} } depth parent ${SITES} }`;
  return ask<Answer>(
    field,
    { ...named(symbol, options.path), depth: ['Int!', options.depth], ...paging(options), ...more },
    selection,
    options,
  );
}

function printTree(
  answer: Answer,
  head: object,
  count: string,
  cells: (branch: Branch) => [string, string],
  options: TreeOptions,
): void {
  const { target, maxDepth, total, truncated, meta } = answer;
  const tree = treeOf(answer.items);
  const rows = (level: Branch[], indent: string): string[][] =>
    level.flatMap((branch, at) => {
      const isLast = at === level.length - 1;
      const [name, place] = cells(branch);
      return [
        [`${indent}${isLast ? '└─' : '├─'} ${name}`, place],
        ...rows(branch.children, indent + (isLast ? '   ' : '│  ')),
      ];
    });
  print(options, { ...head, max_depth: maxDepth, total, truncated, tree, meta }, () => [
    heading(target),
    maxDepth > 1 ? `${count}, to depth ${maxDepth}` : count,
    ...table(rows(tree, '')),
    ...moreLine(answer, options),
    ...footer(meta),
  ]);
}

function references({ sites }: Branch): string {
  return `${sitesText(sites)}  ${dim([...new Set(sites.map(({ role }) => role.replace('_', ' ')))].join(', '))}`;
}
