import { type Expression, UNKNOWN } from '../../sketch/expression.ts';
import { asWritten, quoted, type Sketcher, type SketchRules } from '../../sketch/sketcher.ts';
import { words } from '../syntax.ts';
import type { Node } from '../tree.ts';

/** A crate needs no `use`, so the start of any path counts. */
const PATH_START = /(?<![\w:.])([a-z]\w*)::/g;

export const rustSketch: SketchRules = {
  packagesIn: (text) => [...text.matchAll(PATH_START)].map((match) => match[1] as string),
  blocks: words('block'),
  nodes: {
    string_literal: (node, sketcher) => quoted(node, sketcher),
    integer_literal: asWritten,
    binary_expression: (node, sketcher) => sketcher.sum(node),
    array_expression: (node, sketcher) => sketcher.list(node.children),
    generic_type: (node, sketcher) => sketcher.of(node.get('type')),
    reference_type: (node, sketcher) => sketcher.of(node.get('type')),
    for_expression: (node, sketcher) =>
      sketcher.loop(node.get('pattern'), node.get('value'), () => sketcher.all(node.all('body'))),
    use_declaration(node, sketcher) {
      bindUsed(node.get('argument'), [], node, sketcher);
      return UNKNOWN;
    },
  },
};

function bindUsed(node: Node | undefined, above: string[], whole: Node, sketcher: Sketcher): void {
  if (!node) return;
  const below = (path: Node | undefined): string[] => [...above, ...(path?.text.split('::') ?? [])];
  if (node.type === 'use_list') for (const each of node.children) bindUsed(each, above, whole, sketcher);
  else if (node.type === 'scoped_use_list') bindUsed(node.get('list'), below(node.get('path')), whole, sketcher);
  else if (node.type === 'use_wildcard') sketcher.sketch.wildcards.push(below(node.children[0]).join('.'));
  else {
    const parts = below(node.get('alias') ? node.get('path') : node).filter((part) => part !== 'self');
    const value: Expression = { is: 'import', path: parts.join('.'), at: (node.get('name') ?? node).start };
    sketcher.bind({ text: node.get('alias')?.text ?? parts.at(-1) ?? '', start: node.start }, value, whole);
  }
}
