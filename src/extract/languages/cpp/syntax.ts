import type { OutlineSyntax } from '../outlined/outlining.ts';
import {
  assign,
  entryFor,
  type Form,
  IMPORT,
  item,
  NAME,
  NOTHING,
  type Operand,
  type Syntax,
  through,
  words,
} from '../syntax.ts';
import type { Node, Tree } from '../tree.ts';
import { declarations, parametersOf } from './declarations.ts';
import { declaratorOf, isInBody, pathOf, withoutArguments } from './declarators.ts';
import { includedFile } from './includes.ts';
import { namesIn, variablesIn } from './names.ts';
import { isForward } from './outlining.ts';
import { forParser } from './preprocessor.ts';

/** C is read by the grammar of C++, as the two share their headers. */
export const syntax: Syntax & OutlineSyntax = {
  grammar: 'cpp',
  separator: '::',
  prefix: () => '',
  forParser,
  namesIn,
  types: words('type_identifier template_type type_descriptor template_argument_list base_class_clause'),
  importsFiles: true,
  falseDefinitions,
  misplacedName,
  importedFiles(node, path, files) {
    const at = node.get('path');
    const file = at && includedFile(at.text, path, files);
    return at && file ? [{ at, file }] : [];
  },
  declarations,

  forms: {
    identifier: (node) => (isWrittenElsewhere(node) ? { is: 'member', holder: undefined, name: node } : NAME()),
    field_identifier: NAME,
    operator_name: NAME,
    destructor_name: NAME,
    this: () => ({ is: 'this' }),
    qualified_identifier: memberOf,
    field_expression: memberOf,
    subscript_expression: item('argument'),
    call_expression(node) {
      const callee = node.get('function');
      if (!callee) return undefined;
      const name = withoutArguments(callee);
      if (/^(static|dynamic|const|reinterpret)_cast$/.test(name.text))
        return { is: 'through', values: node.get('arguments')?.children ?? [] };
      return { is: 'call', callee: name, operands: operandsOf(node.get('arguments')) };
    },
    new_expression(node) {
      const callee = pathOf(node.get('type') ?? node)?.name;
      const operands = operandsOf(node.get('arguments'));
      return callee?.type === 'type_identifier' ? { is: 'call', callee, operands, style: 'constructor' } : undefined;
    },
    type_identifier: NAME,
    field_initializer: ({ children: [name, values] }) =>
      name?.type === 'field_identifier'
        ? { is: 'assign', targets: [name], sources: values?.children ?? [] }
        : undefined,
    conditional_expression: (node) => ({
      is: 'choice',
      detail: 'ternary_full',
      operands: ['condition', 'consequence', 'alternative'].flatMap((field) => node.all(field)),
    }),
    parenthesized_expression: through(),
    cast_expression: through('value'),
    pointer_expression: through('argument'),
    assignment_expression: assign('left', 'right'),
    update_expression: (node) => ({ is: 'assign', targets: node.all('argument'), sources: [] }),
    init_declarator: (node) => variableOf(node, node.all('value'), node.parent),
    for_range_loop: (node) => variableOf(node.get('declarator'), node.all('right'), node),
    declaration: uninitialized,
    return_statement: ({ children }) => ({ is: 'return', values: children }),
    function_definition: (node) =>
      isInBody(node)
        ? undefined
        : {
            is: 'function',
            parameters: parametersOf(declaratorOf(node.get('declarator'))?.parameters),
            body: node.get('body'),
          },
    lambda_expression: (node) => ({
      is: 'function',
      parameters: parametersOf(node.get('declarator')?.get('parameters')),
      body: node.get('body'),
    }),
    preproc_include: IMPORT,
    using_declaration: IMPORT,
    goto_statement: NOTHING,
  },
};

/** An assignment to a name that is no local variable declares none. */
function isWrittenElsewhere({ parent, field, tree, start }: Node): boolean {
  const isWritten =
    parent?.type === 'update_expression' || (parent?.type === 'assignment_expression' && field === 'left');
  return isWritten && !variablesIn(tree).has(start);
}

function memberOf(node: Node): Form | undefined {
  const isPath = node.type === 'qualified_identifier';
  const path = pathOf(isPath ? node : (node.get('field') ?? node));
  return (
    path && { is: 'member', holder: isPath ? path.qualifiers.at(-1) : node.get('argument'), name: path.name, isPath }
  );
}

function operandsOf(list: Node | undefined): Operand[] {
  return (list?.children ?? []).map((value) => ({ value, isSpread: value.type === 'parameter_pack_expansion' }));
}

function variableOf(declarator: Node | undefined, sources: Node[], statement: Node | undefined): Form | undefined {
  const [name, type] = [declaratorOf(declarator)?.name, statement?.get('type')];
  return name && { is: 'assign', targets: [name], sources, type: type?.get('body') ? undefined : type };
}

/** `int count;` in a body. Those with a value are each an assignment of their own. */
function uninitialized(node: Node): Form | undefined {
  const targets = node
    .all('declarator')
    .flatMap((each) => (each.type === 'init_declarator' ? [] : (declaratorOf(each)?.name ?? [])))
    .filter(({ tree, start }) => variablesIn(tree).has(start));
  const type = node.get('type');
  return targets.length > 0
    ? { is: 'assign', targets, sources: [], type: type?.get('body') ? undefined : type }
    : undefined;
}

/** scip-clang defines a namespace wherever it is opened, and a variable wherever it is declared. */
function falseDefinitions({ root }: Tree): Set<number> {
  const starts = new Set<number>();
  root.each((node) => {
    if (node.type === 'namespace_definition') node.get('name')?.each(({ start }) => Boolean(starts.add(start)));
    const declared = node.field === 'declarator' ? [entryFor(declarations, node) ?? []].flat() : [];
    // A static member may have no other definition.
    for (const { kind, detail, name } of declared)
      if (kind !== 'Property' && isForward({ detail })) starts.add(name.start);
    return node.type !== 'compound_statement';
  });
  return starts;
}

/** Of an operator or a destructor, it takes only the first token for the name. */
function misplacedName({ root }: Tree, start: number): Node | undefined {
  const leaf = root.leafAt(start);
  return leaf.start === start && /^(operator|destructor)_/.test(leaf.type) ? declaratorOf(leaf)?.name : undefined;
}
