import path from 'node:path';
import { folderOf, liesIn } from '../../../core/paths.ts';
import type { OutlineSyntax } from '../outlined/outlining.ts';
import {
  assign,
  entryFor,
  type Form,
  type FunctionForm,
  IMPORT,
  item,
  member,
  NAME,
  type Operand,
  type Parameter,
  type ProjectFiles,
  type Syntax,
  through,
} from '../syntax.ts';
import { Node, type Tree } from '../tree.ts';
import { declarations, nameIn } from './declarations.ts';
import { namesIn, variablesIn } from './names.ts';

const LOADS = /^(require|require_relative|autoload)$/;

export const syntax: Syntax & OutlineSyntax = {
  grammar: 'ruby',
  separator: '::',
  prefix: () => '',
  namesIn,
  types: new Set(),
  // To scip-ruby, every `new` is the same method. Which constructor it runs is left open, unless the class is named.
  keywords: / Class#new\(\)\.$/,
  falseDefinitions,
  importedFiles(node, from, files) {
    const at = pathIn(node);
    const file = at && requiredFile(node.get('method')?.text === 'require_relative', at.text, from, files);
    return at && file ? [{ at, file }] : [];
  },
  declarations,

  forms: {
    identifier: (node) => (isBareCall(node) ? { is: 'call', callee: nameLike(node), operands: [] } : NAME()),
    method_name: NAME,
    operator: NAME,
    constant: NAME,
    global_variable: NAME,
    instance_variable: fieldOf,
    class_variable: fieldOf,
    self: () => ({ is: 'this' }),
    super: () => ({ is: 'super' }),
    scope_resolution: member('scope', 'name', true),
    element_reference: item('object'),
    call: callOf,
    conditional: (node) => ({
      is: 'choice',
      detail: 'ternary_full',
      operands: ['condition', 'consequence', 'alternative'].flatMap((field) => node.all(field)),
    }),
    binary: (node) =>
      /^(\|\||or)$/.test(node.get('operator')?.text ?? '')
        ? { is: 'choice', detail: 'or', operands: [...node.all('left'), ...node.all('right')] }
        : undefined,
    assignment: assign('left', 'right'),
    operator_assignment: assign('left', 'right'),
    for: assign('pattern', 'value'),
    return: ({ children: [list] }) => ({ is: 'return', values: list?.children ?? [] }),
    if: branchesOf,
    unless: branchesOf,
    elsif: branchesOf,
    if_modifier: through('body'),
    unless_modifier: through('body'),
    ...Object.fromEntries(
      ['body_statement', 'block_body', 'parenthesized_statements', 'then', 'else', 'begin'].map((type) => [
        type,
        lastOf,
      ]),
    ),
    method: functionOf,
    singleton_method: functionOf,
    block: functionOf,
    do_block: functionOf,
    lambda: functionOf,
    block_argument: through(),
  },
};

function isBareCall({ field, parent, tree, start }: Node): boolean {
  return field !== 'method' && field !== 'name' && parent?.type !== 'alias' && !variablesIn(tree).has(start);
}

/** A call without parentheses is one node, and its name has to be another. */
function nameLike(node: Node): Node {
  return new Node(node.tree, 'method_name', node.start, node.end, node);
}

function fieldOf(name: Node): Form {
  return { is: 'member', holder: undefined, name };
}

function callOf(node: Node): Form | undefined {
  const [holder, callee] = [node.get('receiver'), node.get('method')];
  if (pathIn(node)) return IMPORT();
  if (!callee) return undefined;
  if (node.field === 'left' && /assignment$/.test(node.parent?.type ?? ''))
    return { is: 'member', holder, name: callee };
  const operands = [...(node.get('arguments')?.children ?? []), ...node.all('block')].map(operandOf);
  const isMade = callee.text === 'new' && (holder?.type === 'constant' || holder?.type === 'scope_resolution');
  return isMade
    ? { is: 'call', callee: holder, operands, style: 'constructor' }
    : { is: 'call', holder, callee, operands };
}

function operandOf(node: Node): Operand {
  const [key, value] = [node.get('key'), node.get('value')];
  if (node.type === 'pair' && key?.type === 'hash_key_symbol' && value) return { name: key, value };
  return { value: node, isSpread: node.type.endsWith('splat_argument') };
}

/** A body has the value of its last statement, or of a `rescue`. */
function lastOf({ children }: Node): Form {
  const last = children.findLast(({ type }) => !/^(rescue|else|ensure|heredoc_body)$/.test(type));
  return { is: 'through', values: children.filter((each) => each === last || /^(rescue|else)$/.test(each.type)) };
}

function branchesOf(node: Node): Form {
  return { is: 'through', values: [...node.all('consequence'), ...node.all('alternative')] };
}

function functionOf(node: Node): FunctionForm {
  const parameters = (node.get('parameters')?.children ?? []).map(
    (each): Parameter => ({
      node: each,
      name: each.type === 'identifier' || each.type === 'destructured_parameter' ? each : each.get('name'),
      fallback: each.get('value'),
      rest: each.type === 'splat_parameter' ? 'positional' : each.type === 'hash_splat_parameter' ? 'named' : undefined,
    }),
  );
  return { is: 'function', parameters, body: node.get('body'), isExpression: true };
}

/** The path in a call that loads a file, if it is written out. */
function pathIn(call: Node): Node | undefined {
  const last = call.get('arguments')?.children.at(-1);
  const loads = !call.get('receiver') && LOADS.test(call.get('method')?.text ?? '') && last?.type === 'string';
  return loads ? nameIn(last) : undefined;
}

/** The load path is only known at run time. It always has a gem's `lib`, and a test runner adds the folder of the tests. */
function requiredFile(isRelative: boolean, written: string, from: string, files: ProjectFiles): string | undefined {
  const named = `${written.replace(/\.rb$/, '')}.rb`;
  const beside = path.posix.join(folderOf(from), named);
  if (isRelative) return files.has(beside) ? beside : undefined;
  const found = files.endingWith(named).filter((file) => {
    const base = folderOf(`${file.slice(0, -named.length)}x`);
    if (/(^|\/)(spec|test)$/.test(base)) return liesIn(from, base);
    return (
      /(^|\/)lib$/.test(base) &&
      (liesIn(from, folderOf(base)) || !/(^|\/)(spec|tests?|fixtures|examples?)\//.test(base))
    );
  });
  return found.length === 1 ? found[0] : undefined;
}

/** scip-ruby defines a class again where it is a parent. */
function falseDefinitions(tree: Tree): Set<number> {
  const [declared, used] = [new Set<number>(), new Set<number>()];
  tree.root.each((node) => {
    for (const { name } of [entryFor(declarations, node) ?? []].flat()) declared.add(name.start);
    if (node.type === 'constant' && !declared.has(node.start)) used.add(node.start);
    return true;
  });
  return used;
}
