import { type Expression, NONE, UNKNOWN } from '../../sketch/expression.ts';
import { asWritten, quoted, type Sketcher, type SketchRules } from '../../sketch/sketcher.ts';
import { words } from '../syntax.ts';
import type { Node } from '../tree.ts';

const IMPORT = /^(?:import|\t| {2})\s*(?:[\w.]+ )?"([\w./-]+)"\s*(?:\/\/.*)?$/gm;
const VERSION = /\/v\d+(?=\/|$)/;

const last = ({ children }: Node, sketcher: Sketcher): Expression => sketcher.of(children.at(-1));

export const goSketch: SketchRules = {
  packagesIn: (text) => [...text.matchAll(IMPORT)].map(([, path = '']) => path.replace(VERSION, '')),
  blocks: words('block expression_case'),
  nodes: {
    interpreted_string_literal: (node, sketcher) => quoted(node, sketcher),
    raw_string_literal: (node, sketcher) => quoted(node, sketcher),
    int_literal: asWritten,
    nil: () => NONE,
    binary_expression: (node, sketcher) => sketcher.sum(node),
    pointer_type: last,
    literal_element: last,
    literal_value: literalOf,
    composite_literal: (node, sketcher) =>
      /^(slice|array|map)_type$/.test(node.get('type')?.type ?? '') ? sketcher.of(node.get('body')) : undefined,
    field_declaration(node, sketcher) {
      for (const name of node.all('name')) sketcher.field(name, UNKNOWN, node, sketcher.of(node.get('type')));
      return UNKNOWN;
    },
    assignment_statement(node, sketcher) {
      if (node.get('operator')?.text !== '+=') return undefined;
      const [left, right] = ['left', 'right'].map((field) => node.get(field)?.children[0]) as [Node, Node];
      sketcher.store(left, { is: 'joined', parts: [sketcher.of(left), sketcher.of(right)] }, node, false);
      return UNKNOWN;
    },
    for_statement(node, sketcher) {
      const [range] = node.ofType('range_clause');
      return (
        range && sketcher.loop(range.get('left')?.children[1], range.get('right'), () => sketcher.all(node.all('body')))
      );
    },
    import_declaration(node, sketcher) {
      node.each((spec) => {
        const written = spec.type === 'import_spec' && spec.get('path');
        if (!written) return true;
        const path = written.text.slice(1, -1).replace(VERSION, '');
        const text = spec.get('name')?.text ?? path.slice(path.lastIndexOf('/') + 1);
        sketcher.bind({ text, start: spec.start }, { is: 'import', path, at: spec.start }, node);
        return false;
      });
      return UNKNOWN;
    },
  },
};

function literalOf(node: Node, sketcher: Sketcher): Expression {
  if (node.children[0]?.type !== 'keyed_element') return sketcher.list(node.children);
  const fields = node.children.map(({ children: [key, value] }) => ({
    name: key?.text.replaceAll('"', ''),
    value: sketcher.of(value),
  }));
  return sketcher.record(node, fields);
}
