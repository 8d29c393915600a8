import { type Expression, NONE, UNKNOWN } from '../../sketch/expression.ts';
import { asWritten, quoted, type Sketcher, type SketchRules } from '../../sketch/sketcher.ts';
import { words } from '../syntax.ts';
import type { Node } from '../tree.ts';

const IMPORT = /^[ \t]*(?:from|import) +(\w+)(\.\w+)?/gm;

const list = (node: Node, sketcher: Sketcher): Expression => sketcher.list(node.children, 'list_splat');

export const pythonSketch: SketchRules = {
  packagesIn: (text) => [...text.matchAll(IMPORT)].flatMap(([, top = '', inner = '']) => [top, top + inner]),
  blocks: words('if_statement elif_clause else_clause except_clause'),
  assignmentsDeclare: true,
  decoratorsOf: (node) =>
    node.field === 'definition'
      ? (node.parent?.ofType('decorator').flatMap(({ children }) => children[0] ?? []) ?? [])
      : [],
  nodes: {
    string(node, sketcher) {
      const [open, close] = [node.children[0], node.children.at(-1)].map((quote) => quote?.text.length ?? 1);
      return quoted(node, sketcher, 'interpolation', [open as number, close as number]);
    },
    concatenated_string: ({ children }, sketcher) => ({
      is: 'joined',
      parts: children.map((part) => sketcher.of(part)),
    }),
    integer: asWritten,
    true: () => ({ is: 'text', text: 'true' }),
    false: () => ({ is: 'text', text: 'false' }),
    none: () => NONE,
    type: (node, sketcher) => sketcher.of(node.children[0]),
    binary_operator(node, sketcher) {
      const [left, operator, right] = node.children;
      if (operator?.text !== '%' || !right) return sketcher.sum(node);
      const operands = (right.type === 'tuple' ? right.children : [right]).map((each) => sketcher.operand(each));
      return sketcher.call(
        { is: 'member', holder: sketcher.of(left), name: 'format', at: operator.start },
        operands,
        node,
      );
    },
    augmented_assignment(node, sketcher) {
      const [left, right] = [node.get('left') as Node, sketcher.of(node.get('right'))];
      if (left.type === 'identifier') sketcher.rebind(left, { is: 'joined', parts: [sketcher.of(left), right] }, node);
      return UNKNOWN;
    },
    list,
    tuple: list,
    set: list,
    dictionary: (node, sketcher) =>
      sketcher.record(
        node,
        node.children.map((each) =>
          each.type === 'pair'
            ? { name: each.get('key')?.text.slice(1, -1), value: sketcher.of(each.get('value')) }
            : sketcher.operand(each, 'dictionary_splat'),
        ),
      ),
    decorated_definition: (node, sketcher) => sketcher.of(node.get('definition')),
    class_definition: (node, sketcher) =>
      sketcher.class(
        node,
        node.get('name'),
        node.get('superclasses')?.children ?? [],
        node.get('body')?.children ?? [],
      ),
    for_statement: (node, sketcher) =>
      sketcher.loop(node.get('left'), node.get('right'), () => sketcher.all(node.all('body'))),
    as_pattern({ children: [source, alias], parent }, sketcher) {
      const value = sketcher.of(source);
      if (alias?.children[0]) sketcher.store(alias.children[0], value, parent as Node, true);
      return value;
    },
    import_statement(node, sketcher) {
      for (const each of node.all('name')) {
        const [alias, top] = [each.get('alias'), each.children[0] as Node];
        sketcher.bind(alias ?? top, { is: 'import', path: top.text, at: top.start }, node);
      }
      return UNKNOWN;
    },
    import_from_statement(node, sketcher) {
      const path = node.get('module_name')?.text ?? '';
      if (node.ofType('wildcard_import').length > 0) sketcher.sketch.wildcards.push(path);
      for (const each of node.all('name')) {
        const name = each.get('name') ?? each;
        sketcher.bind(each.get('alias') ?? name, { is: 'import', path: `${path}.${name.text}`, at: name.start }, node);
      }
      return UNKNOWN;
    },
  },
};
