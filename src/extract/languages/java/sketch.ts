import { type Expression, NONE, UNKNOWN } from '../../sketch/expression.ts';
import { asWritten, quoted, type Sketcher, type SketchRules } from '../../sketch/sketcher.ts';
import { words } from '../syntax.ts';
import type { Node } from '../tree.ts';

const IMPORT = /^import\s+(?:static\s+)?(\w+\.\w+\.\w+)/gm;

const list = (node: Node, sketcher: Sketcher): Expression => sketcher.list(node.children);

export const javaSketch: SketchRules = {
  packagesIn: (text) => [...text.matchAll(IMPORT)].map((match) => match[1] as string),
  blocks: words('block'),
  decoratorsOf: (node) => node.ofType('modifiers')[0]?.ofType('annotation', 'marker_annotation') ?? [],
  nodes: {
    string_literal: (node, sketcher) => quoted(node, sketcher),
    decimal_integer_literal: asWritten,
    null_literal: () => NONE,
    binary_expression: (node, sketcher) => sketcher.sum(node),
    element_value_array_initializer: list,
    array_initializer: list,
    generic_type: (node, sketcher) => sketcher.of(node.children[0]),
    class_literal: (node, sketcher) => sketcher.of(node.children[0]),
    class_declaration: classOf,
    interface_declaration: classOf,
    record_declaration: classOf,
    field_declaration: fieldOf,
    constant_declaration: fieldOf,
    enhanced_for_statement: (node, sketcher) =>
      sketcher.loop(node.get('name'), node.get('value'), () => sketcher.all(node.all('body'))),
    import_declaration(node, sketcher) {
      const [path] = node.children;
      const name = path?.get('name');
      if (path && node.ofType('asterisk').length > 0) sketcher.sketch.wildcards.push(path.text);
      else if (path && name) sketcher.bind(name, { is: 'import', path: path.text, at: name.start }, node);
      return UNKNOWN;
    },
  },
};

function classOf(node: Node, sketcher: Sketcher): Expression {
  const bases = node
    .ofType('superclass', 'super_interfaces', 'extends_interfaces')
    .flatMap(({ children }) => (children[0]?.type === 'type_list' ? children[0].children : children));
  return sketcher.class(node, node.get('name'), bases, node.get('body')?.children ?? []);
}

function fieldOf(node: Node, sketcher: Sketcher): Expression {
  const more = { type: sketcher.of(node.get('type')), decorators: sketcher.decorators(node) };
  for (const each of node.all('declarator'))
    sketcher.bind(each.get('name') as Node, sketcher.of(each.get('value')), node, more);
  return UNKNOWN;
}
