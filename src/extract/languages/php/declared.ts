import type { GraphNode } from '../../../core/graph/model.ts';
import { isCallable, isClassLike } from '../../scip/kinds.ts';
import { handlerName } from '../handlers.ts';
import { type Declared, handler, type Syntax } from '../syntax.ts';
import { Node } from '../tree.ts';
import { taggedMembersIn, tagsIn } from './docblock.ts';
import { namespaceAt } from './namespaces.ts';
import {
  argumentsOf,
  classKindOf,
  definedBy,
  docOf,
  has,
  lastName,
  nameOfClass,
  parentsOf,
  variableOf,
} from './nodes.ts';

export const declarations: Syntax['declarations'] = {
  class_declaration: classOf,
  anonymous_class: classOf,
  interface_declaration: classOf,
  trait_declaration: classOf,
  enum_declaration: classOf,
  declaration_list: taggedMembersOf,
  enum_declaration_list: taggedMembersOf,
  enum_case: (node) => ({ ...declared(node), kind: 'EnumCase', detail: 'case' }),
  method_declaration: (node) => ({
    ...declared(node),
    kind: 'Method',
    detail: node.get('name')?.text.toLowerCase() === '__construct' ? 'constructor' : 'method',
    isFinal: has(node, 'private'),
  }),
  function_definition: (node) => ({ ...declared(node), ...inNamespace(node), kind: 'Function', detail: 'function' }),
  property_element: (node) => ({ ...elementOf(node), kind: 'Property', detail: 'property' }),
  const_element(node) {
    const isOfClass = node.parent?.parent?.type.endsWith('declaration_list');
    return { ...elementOf(node), ...(!isOfClass && inNamespace(node)), kind: 'Const', detail: 'const' };
  },
  property_promotion_parameter: (node) => ({
    ...declared(node),
    kind: 'Property',
    detail: 'property',
    name: variableOf(node) as Node,
    body: node.get('default_value'),
    whole: null,
    ofClass: true,
    isFinal: has(node, 'private'),
  }),
  function_call_expression(node) {
    const name = definedBy(node);
    return name && { kind: 'Const', detail: 'const', name, prefix: '', whole: null, exported: true };
  },
  anonymous_function: handlerOf,
  arrow_function: handlerOf,
};

/** KLOC's. A class, function or constant is its namespace's wherever it is written. */
export function fqnOf({ kind, detail, label, prefix }: Declared, name: string, holder: GraphNode): string {
  if (label !== undefined) return `${holder.fqn}${holder.kind === 'File' ? ':' : '.'}${name}`;
  const own = isCallable(kind) && detail !== 'handler' ? `${name}()` : name;
  return prefix === undefined && isClassLike(holder.kind) ? `${holder.fqn}::${own}` : (prefix ?? '') + own;
}

function declared(node: Node): Omit<Declared, 'kind' | 'detail'> {
  const [attributes, comment] = [node.get('attributes'), docOf(node)];
  const isInside = comment !== undefined && comment.start > node.start;
  return {
    name: node.get('name') as Node,
    body: node.get('body'),
    type: node.get('return_type') ?? node.get('type'),
    opening: attributes && Math.max(attributes.end, isInside ? comment.end : 0),
    doc: isInside ? comment.text.replace(/^\/\*+|\*\/$|^[ \t]*\* ?|\r/gm, '') : undefined,
    exported: !has(node, 'private'),
    isStatic: has(node, 'static'),
  };
}

function inNamespace(node: Node): Pick<Declared, 'prefix'> {
  return { prefix: namespaceAt(node).prefix };
}

function classOf(node: Node): Declared {
  const kind = classKindOf(node) as Declared['kind'];
  return {
    ...declared(node),
    ...(node.type === 'anonymous_class' ? { label: '(anonymous)', exported: false } : inNamespace(node)),
    kind,
    detail: kind.toLowerCase(),
    name: nameOfClass(node) as Node,
    parents: parentsOf(node).map(({ name, link }) => ({ name: lastName(name), link })),
  };
}

/** One statement can declare several properties or constants. */
function elementOf(element: Node): Omit<Declared, 'kind' | 'detail'> {
  const statement = element.parent as Node;
  const [name, value] = element.children;
  const isAlone = statement.ofType(element.type).length === 1;
  return {
    ...declared(statement),
    name: name as Node,
    whole: isAlone ? statement : element,
    body: value ?? statement.ofType('property_hook_list')[0],
    isFinal: has(statement, 'private'),
    ...(!isAlone && element.previous?.type === element.type && { opening: element.start }),
  };
}

/** Those of `@method` and `@property`, unless the class has them in its code too. */
function taggedMembersOf(body: Node): Declared[] {
  const tagged = taggedMembersIn(tagsIn(docOf(body.parent as Node)));
  const taken = new Set<string>();
  const keyOf = (name: string): string => (name.startsWith('$') ? name : name.toLowerCase());
  if (tagged.length > 0)
    body.each((node) => {
      const name = /^(method_declaration|property_(element|promotion_parameter))$/.test(node.type) && variableOf(node);
      if (name) taken.add(keyOf(name.text));
      return node.type !== 'compound_statement';
    });
  return tagged
    .filter(({ name }) => taken.size < taken.add(keyOf(name)).size)
    .map(({ kind, name, at, tag, isStatic }) => {
      const [line = ''] = tag.text.slice(at - tag.start).split(/[\r\n]/, 1);
      const whole = new Node(body.tree, 'tag', tag.at - 1, at + line.length);
      return {
        kind,
        detail: 'tag',
        name: new Node(body.tree, 'name', at, at + name.length),
        whole,
        doc: '',
        ofClass: true,
        exported: true,
        isStatic,
      };
    });
}

function handlerOf(literal: Node): Declared | undefined {
  const call = literal.parent?.parent?.parent;
  const holder = call?.get('object') ?? call?.get('scope');
  const all = call && holder && literal.parent?.type === 'argument' ? argumentsOf(call) : [];
  if (!holder || all.at(-1)?.value !== literal) return undefined;
  const receiver = holder.tree.text.slice(holder.start, Math.min(holder.end, holder.start + 100));
  const leading = all.slice(0, -1).map(({ value: { type, text } }) => {
    const isString = type.endsWith('string');
    return { text: isString ? text.slice(1, -1) : text, isString };
  });
  // Laravel's paths need no slash at their start.
  const takesRequest = /^\\?Route(::|$)/.test(receiver);
  return handler(literal, handlerName({ method: call?.get('name')?.text ?? '', receiver, leading, takesRequest }));
}
