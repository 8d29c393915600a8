import type { WrittenName } from '../outlined/outlining.ts';
import { entryFor, type Table } from '../syntax.ts';
import type { Node, Tree } from '../tree.ts';
import { parentsOf, unquoted } from './declarations.ts';

const OPERATORS: Record<string, string> = {
  '+': 'plus',
  '-': 'minus',
  '*': 'times',
  '/': 'div',
  '%': 'rem',
  '++': 'inc',
  '--': 'dec',
  '!': 'not',
  '<': 'compareTo',
  '<=': 'compareTo',
  '>': 'compareTo',
  '>=': 'compareTo',
};

const SIGNS: Record<string, string> = { '+': 'unaryPlus', '-': 'unaryMinus' };

type Implied = [at: number, ...names: string[]][];

const IMPLIED: Table<Implied> = {
  // The grammar may read a sign that starts a line as part of a sum.
  binary_expression: (node) =>
    operatorsOf(node, (mark, { tree, start, previous }) => [
      OPERATORS[mark],
      /[\r\n]/.test(tree.text.slice(previous?.end ?? start, start)) ? SIGNS[mark] : undefined,
    ]),
  unary_expression: (node) => operatorsOf(node, (mark) => [SIGNS[mark] ?? OPERATORS[mark]]),
  assignment: (node) =>
    operatorsOf(node, ([mark = '']) => (mark === '=' ? [] : [OPERATORS[mark], `${OPERATORS[mark]}Assign`])),
  index_expression: (node) => [[endOfFirst(node), 'get', ...(isChanged(node) ? ['set'] : [])]],
  in_expression: (node) => [[endOfFirst(node), 'contains']],
  range_test: ({ start }) => [[start, 'contains']],
  range_expression: (node) => [[endOfFirst(node), 'rangeTo', 'rangeUntil']],
  for_statement: ({ start }) => [[start, 'iterator', 'hasNext', 'next']],
  property_delegate: ({ start }) => [[start, 'getValue', 'setValue', 'provideDelegate']],
  multi_variable_declaration: ({ start, children }) => [[start, ...children.map((_, at) => `component${at + 1}`)]],
  constructor_delegation_call(node) {
    const type = node.within('class_declaration');
    const made = type && (node.text.startsWith('this') ? type.all('name') : parentsOf(type));
    return [[node.start, ...(made ?? []).map(unquoted)]];
  },
  enum_entry: (node) => [
    [node.ofType('value_arguments')[0]?.start ?? node.end, ...(node.parent?.parent?.all('name') ?? []).map(unquoted)],
  ],
};

/** The functions that syntax calls with no name written: those of operators, and the constructors of `this(…)` and the like. */
export function impliedNames({ root }: Tree): WrittenName[] {
  const found: WrittenName[] = [];
  root.each((node) => {
    for (const [start, ...names] of entryFor(IMPLIED, node) ?? [])
      for (const name of names) found.push({ name, start, role: 'call' });
    return true;
  });
  return found;
}

function operatorsOf(node: Node, namesOf: (mark: string, at: Node) => (string | undefined)[]): Implied {
  return node.all('operator').map((at) => [at.start, ...namesOf(at.type, at).flatMap((name) => name ?? [])]);
}

function endOfFirst({ children, start }: Node): number {
  return children[0]?.end ?? start;
}

function isChanged({ parent, field }: Node): boolean {
  return parent?.type === 'unary_expression' || (parent?.type === 'assignment' && field === 'left');
}
