import { type Expression, NONE, type Operand, UNKNOWN } from '../../sketch/expression.ts';
import { asWritten, type Sketcher, type SketchRules } from '../../sketch/sketcher.ts';
import { words } from '../syntax.ts';
import type { Node } from '../tree.ts';
import { annotationsOf } from './annotations.ts';
import { namespaceAt } from './namespaces.ts';
import { argumentsOf, contentOf, isName, lastName, nameOfClass, parentsOf, partsOfLoop } from './nodes.ts';
import { bindingsIn } from './packaging.ts';

export const phpSketch: SketchRules = {
  packagesIn: (text) => bindingsIn(text).map(({ path }) => path.slice(0, 2).join('.')),
  blocks: words('compound_statement colon_block'),
  assignmentsDeclare: true,
  decoratorsOf: (node) => node.get('attributes')?.children.flatMap(({ children }) => children) ?? [],
  annotationsOf,
  nodes: {
    string: stringOf,
    encapsed_string: stringOf,
    integer: asWritten,
    boolean: ({ text }) => ({ is: 'text', text: text.toLowerCase() }),
    null: () => NONE,
    name: nameOf,
    qualified_name: nameOf,
    relative_name: nameOf,
    named_type: (node, sketcher) => sketcher.of(node.children[0]),
    optional_type: (node, sketcher) => sketcher.of(node.children[0]),
    relative_scope: ({ text, start }) => ({ is: 'name', name: text === 'parent' ? 'super' : 'this', at: start }),
    binary_expression(node, sketcher) {
      const isJoin = node.all('operator').every(({ text }) => text === '.');
      const parts = node.children.filter(({ field }) => field !== 'operator');
      return isJoin ? { is: 'joined', parts: parts.map((part) => sketcher.of(part)) } : undefined;
    },
    augmented_assignment_expression(node, sketcher) {
      const [left, operator, right] = node.children;
      if (left?.type !== 'variable_name' || operator?.text !== '.=') return undefined;
      sketcher.rebind(left, { is: 'joined', parts: [sketcher.of(left), sketcher.of(right)] }, node);
      return UNKNOWN;
    },
    array_creation_expression(node, sketcher) {
      const items = node.children.map(({ children }): Operand => {
        const [key, value] = children.length > 1 ? children : [undefined, children[0]];
        return {
          name: contentOf(key)?.text,
          value: sketcher.of(value),
          isSpread: value?.type === 'variadic_unpacking',
        };
      });
      return items.some(({ name }) => name !== undefined) ? sketcher.record(node, items) : { is: 'list', items };
    },
    // The forms have only the last part of a name.
    object_creation_expression: constructionOf,
    attribute: constructionOf,
    require_expression: inclusionOf,
    require_once_expression: inclusionOf,
    include_expression: inclusionOf,
    class_declaration: classOf,
    trait_declaration: classOf,
    anonymous_class: classOf,
    use_declaration: () => UNKNOWN,
    property_element({ children: [name, value], parent }, sketcher) {
      const type = parent?.get('type');
      const own = name && { text: name.text.slice(1), start: name.start };
      if (own) sketcher.bind(own, sketcher.of(value), parent as Node, { type: type && sketcher.of(type) });
      return UNKNOWN;
    },
    foreach_statement(node, sketcher) {
      const { list, value, body } = partsOfLoop(node);
      return sketcher.loop(value, list, () => sketcher.all(body));
    },
  },
};

/** A class needs no import, so each name stands for one. The graph says what the project's own are. */
function nameOf(node: Node): Expression {
  const at = lastName(node).start;
  const isBare = node.type === 'name' && node.parent?.type === 'function_call_expression';
  const path = isBare || node.text.startsWith('__') ? node.text : namespaceAt(node).classNamed(node.text);
  return { is: 'import', path: path.replaceAll('\\', '.'), at };
}

function stringOf(node: Node, sketcher: Sketcher): Expression {
  const parts = node.children.map((part): Expression => {
    if (part.type === 'string_content') return asWritten(part);
    return part.type === 'escape_sequence'
      ? { is: 'text', text: part.text.replace(/^\\(?=[\\'"$])/, '') }
      : sketcher.of(part);
  });
  return parts.length > 1 || (parts[0] && parts[0].is !== 'text')
    ? { is: 'joined', parts }
    : (parts[0] ?? { is: 'text', text: '' });
}

function constructionOf(node: Node, sketcher: Sketcher): Expression | undefined {
  const [type] = node.children;
  if (!isName(type)) return sketcher.all(node.children);
  const operands = argumentsOf(node).map(({ value, name, isSpread }) => ({
    value: sketcher.of(value),
    name: name?.text,
    isSpread,
  }));
  return sketcher.step(sketcher.call(sketcher.of(type), operands, node));
}

/** A call of `include file`. A path that starts with `__DIR__` starts with a hole. */
function inclusionOf(node: Node, sketcher: Sketcher): Expression {
  const callee: Expression = { is: 'import', path: 'include file', at: node.start };
  return sketcher.step(sketcher.call(callee, [{ value: sketcher.of(node.children[0]) }], node));
}

function classOf(node: Node, sketcher: Sketcher): Expression {
  const bases = parentsOf(node).flatMap(({ name, link }) => (link === 'implements' ? [] : name));
  const name = node.type === 'anonymous_class' ? undefined : nameOfClass(node);
  return sketcher.class(node, name, bases, node.get('body')?.children ?? []);
}
