import type { Form, UnindexedName } from '../syntax.ts';
import { Node, type Tree } from '../tree.ts';

/** Most macros take expressions, which the grammar leaves as tokens. A format string names variables of its own. */
export function macroCall(node: Node): Form {
  const call = { is: 'call', callee: node.get('macro') as Node, style: 'macro' } as const;
  const [tokens] = node.ofType('token_tree');
  if (!tokens) return { ...call, operands: [] };
  // `vec![0; 3]` reads only as an array.
  const parsed = node.tree.reparse('f(', tokens, ');') ?? node.tree.reparse('f([', tokens, ']);');
  const values = parsed?.children[0]?.children[0]?.get('arguments')?.children;
  if (!values || parsed.children.length > 1) return { ...call, operands: [{ value: tokens }] };
  const all = [...values, ...values.filter(({ type }) => type === 'string_literal').flatMap(capturedBy)];
  // In `"{size}", size = 1`, the name is the macro's own.
  const labels = new Set(values.map((value) => labelOf(value)?.text));
  const operands = all
    .filter((value) => value.type !== 'attribute_item' && (value.parent || !labels.has(value.text)))
    .map((value) => ({ value: (labelOf(value) && value.get('right')) ?? value }));
  return { ...call, operands, tokens };
}

/** What a macro's rules call or construct. The indexer resolves none of it. */
export function namesInMacros({ root, text }: Tree): UnindexedName[] {
  const unindexedNames: UnindexedName[] = [];
  root.each((node) => {
    if (node.type !== 'macro_rule') return true;
    node.get('right')?.each((name) => {
      const isItem = /^\p{Lu}/u.test(name.text) || /[(!]/.test(text[name.end] ?? '');
      if (name.type === 'identifier' && isItem && text[name.start - 1] !== '.') unindexedNames.push({ name });
      return true;
    });
    return false;
  });
  return unindexedNames;
}

function labelOf(value: Node): Node | undefined {
  const left = value.type === 'assignment_expression' ? value.get('left') : undefined;
  return left?.type === 'identifier' ? left : undefined;
}

function capturedBy({ tree, text, start }: Node): Node[] {
  return [...text.matchAll(/\{\{|\{([a-z_]\w*)[:}]/g)].flatMap(({ 1: name, index }) =>
    name ? new Node(tree, 'identifier', start + index + 1, start + index + 1 + name.length) : [],
  );
}

/** A macro that is called outside any function, such as `cfg_io! { pub fn read() {} }`, mostly passes its items on. */
export function itemsInMacro(node: Node): Node[] | undefined {
  if (node.type !== 'macro_invocation' || node.within('block')) return undefined;
  const [tokens] = node.ofType('token_tree');
  const parsed =
    tokens && /\b(fn|struct|enum|trait|impl|mod|use)\b/.test(tokens.text) && node.tree.reparse(' ', tokens, '');
  return parsed ? parsed.children : undefined;
}
