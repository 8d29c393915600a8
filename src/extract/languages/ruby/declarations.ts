import { countLeading, remembered } from '../../../core/collections.ts';
import type { Declared, Table } from '../syntax.ts';
import { Node } from '../tree.ts';

const MIXES_IN = /^(include|prepend|extend)$/;
const MAKES_CLASS = /^(?:::)?(?:(?:Class|Struct|Module)\.new|Data\.define)\b/;
const HOLDERS = ['class', 'module', 'singleton_class', 'method', 'singleton_method', 'block', 'do_block'];

export const declarations: Table<Declared | Declared[]> = {
  class: (node) => namespaceOf(node, node.get('name'), 'class'),
  module: (node) => namespaceOf(node, node.get('name'), 'module'),
  method: methodOf,
  singleton_method: methodOf,
  alias: (node) => madeMethod(node, node.get('name'), 'alias'),
  assignment: assigned,
  operator_assignment: assigned,
  call(node) {
    const [called, operands = []] = [node.get('method')?.text ?? '', node.get('arguments')?.children];
    if (node.get('receiver')) return undefined;
    if (called === 'alias_method') return madeMethod(node, operands[0], 'alias');
    if (/^define_(singleton_)?method$/.test(called)) return madeMethod(node, operands[0], 'dynamic method');
    if (!/^[cm]?attr(_(reader|writer|accessor))?$/.test(called)) return undefined;
    return operands.flatMap((operand) => {
      const declared = madeMethod(node, operand, 'attribute');
      const kind = declared?.detail === 'attribute' ? 'Property' : 'Method';
      return declared ? { ...declared, kind, whole: null, hasAccessor: true } : [];
    });
  },
};

/** The name in a symbol or a plain string. */
export function nameIn(node: Node | undefined): Node | undefined {
  if (node?.type === 'simple_symbol') return new Node(node.tree, 'identifier', node.start + 1, node.end);
  if (node?.type === 'string' || node?.type === 'delimited_symbol')
    return node.children.length === 1 && node.children[0]?.type === 'string_content' ? node.children[0] : undefined;
  return node?.parent?.type === 'alias' ? node : undefined;
}

function lastNameOf(node: Node | undefined): Node | undefined {
  const name = node?.type === 'scope_resolution' ? node.get('name') : node;
  return name?.type === 'constant' ? name : undefined;
}

/** `Shop::Cart` is a member of `Shop`. */
function placeOf(path: Node | undefined): Pick<Declared, 'memberOf'> {
  const scope = path?.get('scope');
  const start = scope && scope.start + (scope.text.startsWith('::') ? 2 : 0);
  return scope && start !== undefined ? { memberOf: new Node(scope.tree, 'constant', start, scope.end) } : {};
}

function namespaceOf(node: Node, path: Node | undefined, detail: string): Declared | undefined {
  const name = lastNameOf(path);
  if (!name) return undefined;
  const [parent, body] = [node.get('superclass'), node.get('body')];
  const mixins = (body?.ofType('call') ?? [])
    .filter((call) => !call.get('receiver') && MIXES_IN.test(call.get('method')?.text ?? ''))
    .flatMap((call) => call.get('arguments')?.children ?? []);
  const linked = (link: 'extends' | 'uses_trait', named: Node[]): NonNullable<Declared['parents']> =>
    named.flatMap((each) => lastNameOf(each) ?? []).map((each) => ({ name: each, link }));
  return {
    ...placeOf(path),
    kind: detail === 'class' ? 'Class' : 'Trait',
    detail,
    name,
    body: after(parent ?? name),
    doc: docOf(node),
    exported: true,
    isPartial: true,
    parents: [...linked('extends', parent?.children ?? []), ...linked('uses_trait', mixins)],
  };
}

/** Where a signature ends. A comment may stand between that and the body. */
function after({ tree, end }: Node): Node {
  return new Node(tree, 'body', end, end);
}

/** Whose a method is that is defined at a place. In a block or a method, only running the code would tell. */
function sortAt(node: Node): 'function' | 'method' | 'singleton method' | 'dynamic method' {
  const holder = node.within(...HOLDERS);
  if (!holder) return 'function';
  if (holder.type === 'class' || holder.type === 'module') return 'method';
  if (holder.type === 'singleton_class')
    return holder.get('value')?.type === 'self' && sortAt(holder) === 'method' ? 'singleton method' : 'dynamic method';
  const maker = holder.type.endsWith('block') ? holder.parent : undefined;
  return maker?.parent?.get('left')?.type === 'constant' && MAKES_CLASS.test(maker.text) ? 'method' : 'dynamic method';
}

function methodOf(node: Node): Declared | undefined {
  const [name, object, sort] = [node.get('name'), node.get('object'), sortAt(node)];
  if (!name) return undefined;
  const isOwn = object?.type === 'self' && sort === 'method';
  const detail = object ? (isOwn ? 'singleton method' : 'dynamic method') : sort;
  const wrapper = node.parent?.type === 'argument_list' ? node.parent.parent : undefined;
  const isConstructor = name.text === 'initialize' && detail === 'method';
  return {
    kind: detail === 'function' ? 'Function' : 'Method',
    detail: isConstructor ? 'constructor' : detail,
    name,
    key: detail === 'singleton method' ? 'self' : '',
    head: wrapper,
    body: node.get('body') ?? after(node.get('parameters') ?? name),
    signature: node.tree.text
      .slice((wrapper ?? node).start, (node.get('parameters') ?? name).end)
      .replace(/\s+/g, ' ')
      .slice(0, 300),
    doc: docOf(wrapper ?? node),
    exported: object !== undefined || !isPrivate(wrapper ?? node),
    isStatic: detail === 'singleton method',
  };
}

function madeMethod(node: Node, written: Node | undefined, detail: string): Declared | undefined {
  const name = nameIn(written);
  if (!name || name.type === 'global_variable') return undefined;
  const isDynamic = sortAt(node) === 'dynamic method';
  return {
    kind: 'Method',
    detail: isDynamic ? 'dynamic method' : detail,
    name,
    body: node.get('block'),
    doc: docOf(node),
    exported: !isPrivate(node),
  };
}

function assigned(node: Node): Declared | undefined {
  const [left, value] = [node.get('left'), node.get('right')];
  if (left?.type === 'instance_variable' || left?.type === 'class_variable') {
    const common = { name: left, whole: null, doc: docOf(node), exported: false, isFinal: true };
    return { ...common, kind: 'Property', detail: 'variable', ofClass: true, merges: true };
  }
  const name = lastNameOf(left);
  if (!name) return undefined;
  const common = { ...placeOf(left), name, doc: docOf(node), exported: true };
  const made = value?.type === 'call' ? MAKES_CLASS.exec(value.text.slice(0, 20))?.[0] : undefined;
  if (!made) return { ...common, kind: 'Const', detail: 'constant' };
  const isModule = made.includes('Module');
  return {
    ...common,
    kind: isModule ? 'Trait' : 'Class',
    detail: isModule ? 'module' : 'class',
    body: value?.get('block'),
  };
}

const switches = new WeakMap<Node, Node[]>();

function isPrivate(node: Node): boolean {
  if (node.get('method')?.text === 'private') return true;
  const all = remembered(switches, node.parent as Node, () =>
    (node.parent as Node).ofType('identifier').filter(({ text }) => /^(private|protected|public)$/.test(text)),
  );
  return all[countLeading(all, ({ start }) => start < node.start) - 1]?.text === 'private';
}

/** The comments on the lines just above. */
function docOf({ tree: { comments, text }, start: offset }: Node): string {
  const found: string[] = [];
  let at = countLeading(comments, ({ start }) => start < offset);
  for (let next = offset, comment = comments[--at]; comment; next = comment.start, comment = comments[--at]) {
    const own = comment.text.trimEnd();
    const isAbove = /^[ \t]*\r?\n[ \t]*$/.test(text.slice(comment.start + own.length, next));
    const startsLine = /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, comment.start - 200), comment.start));
    if (!isAbove || !startsLine || /^#(!|\s*(frozen_string_literal|(en)?coding|typed):)/.test(own)) break;
    found.push(own.replace(/^#+ ?|^=begin.*\s|\s=end.*$/g, ''));
  }
  return found.reverse().join('\n').replace(/\r\n?/g, '\n');
}
