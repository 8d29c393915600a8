import { remembered } from '../../../core/collections.ts';
import type { Role } from '../../../core/graph/model.ts';
import type { WrittenName } from '../outlined/outlining.ts';
import type { Node, Tree } from '../tree.ts';

const WORDS = /(?:@@?|\$)?[\p{L}_][\p{L}\p{N}_]*(?:[?!](?!=))?/gu;
const NAME = /^@?[\p{L}_][\p{L}\p{N}_]*[?!=]?$/u;
/** These see no variable from outside. */
const CLOSED = /^(program|class|module|singleton_class|method|singleton_method)$/;
const OPEN = /^(block|do_block|lambda)$/;
/** A name directly in one of these is a variable from there on. */
const BINDING =
  /^((method|block|lambda)_parameters|destructured_parameter|left_assignment_list|rest_assignment|destructured_left_assignment|exception_variable|(array|find|alternative|as)_pattern)$/;

const known = new WeakMap<Tree, ReadonlySet<number>>();

export function namesIn(tree: Tree): WrittenName[] {
  const variables = variablesIn(tree);
  const names = new Map<number, WrittenName>();
  const add = (name: string, start: number, role: Role): void => void names.set(start, { name, start, role });
  const addWords = ({ text, start }: Node): void => {
    for (const { 0: word, index } of text.matchAll(WORDS)) add(word, start + index, 'read');
  };
  /** The names of the here documents that are evaluated, and whose text is still to come. */
  const evaluated = new Set<string>();
  tree.root.each((node) => {
    const { type, start, parent } = node;
    if (type === 'ERROR') addWords(node);
    else if (type === 'identifier' || type === 'constant' || /^(instance|class|global)_variable$/.test(type)) {
      if (!variables.has(start)) add(node.text, start, roleOf(node));
    } else if (type === 'simple_symbol') {
      if (!isOnlyKey(node)) add(node.text.slice(1), start + 1, 'read');
    } else if (type === 'hash_key_symbol') {
      // `{ total: }` reads `total`.
      if (parent?.type === 'pair' && !parent.get('value') && !variables.has(start)) add(node.text, start, 'call');
    } else if (type === 'operator' && parent?.type === 'call' && node.field === 'method') add(node.text, start, 'call');
    else if (type === 'element_reference')
      add(isAssigned(node) ? '[]=' : '[]', node.get('object')?.end ?? start, 'call');
    else if (node.field === 'operator' && parent?.type === 'binary') {
      if (!/^(&&|\|\||and|or)$/.test(type)) add(type, start, 'call');
    } else if (type === 'super') {
      const name = node.within('method', 'singleton_method')?.get('name');
      if (name) add(name.text, start, 'call');
    } else if (type === 'heredoc_beginning' && isEvaluated(node)) evaluated.add(node.text.replace(/\W/g, ''));
    else if (type === 'heredoc_body' && evaluated.delete(node.children.at(-1)?.text.trim() ?? ''))
      for (const part of node.ofType('heredoc_content')) addWords(part);
    else if (type === 'string_content' && parent) {
      if (isEvaluated(parent)) addWords(node);
      else if (/^(bare_s|delimited_symbol)/.test(parent.type) && NAME.test(node.text) && parent.children.length === 1)
        add(node.text, start, 'read');
    }
    return true;
  });
  return [...names.values()];
}

function roleOf(node: Node): Role {
  const { type, field, parent } = node;
  const whole =
    (field === 'method' || field === 'name') && /^(call|scope_resolution)$/.test(parent?.type ?? '') ? parent : node;
  if (whole && isAssigned(whole)) return 'write';
  if (type === 'identifier' || field === 'method') return parent?.type === 'alias' ? 'read' : 'call';
  if (type !== 'constant') return 'read';
  return whole?.field === 'scope' ? 'qualifier' : whole?.parent?.type === 'superclass' ? 'type' : 'read';
}

function isAssigned({ parent, field }: Node): boolean {
  return parent?.type === 'left_assignment_list' || (field === 'left' && /assignment$/.test(parent?.type ?? ''));
}

/** A symbol that is an index or is compared names no method. */
function isOnlyKey({ parent, field }: Node): boolean {
  if (parent?.type === 'binary') return /^[=!]=/.test(parent.get('operator')?.text ?? '');
  return (parent?.type === 'element_reference' && field !== 'object') || parent?.type === 'pattern';
}

function isEvaluated({ parent }: Node): boolean {
  return parent?.type === 'argument_list' && /(^|_)eval$/.test(parent.parent?.get('method')?.text ?? '');
}

/** The offsets of the names that are local variables. Ruby itself tells them from calls by the syntax alone. */
export function variablesIn(tree: Tree): ReadonlySet<number> {
  return remembered(known, tree, () => {
    const found = new Set<number>();
    const visit = (node: Node, outer: Set<string>[]): void => {
      const { type, field, parent } = node;
      const scopes = CLOSED.test(type) ? [new Set<string>()] : OPEN.test(type) ? [...outer, new Set<string>()] : outer;
      if (type === 'identifier' || type === 'hash_key_symbol') {
        const isCalled = field === 'method' || (field === 'name' && !/_(parameter|pattern)$/.test(parent?.type ?? ''));
        if (binds(node)) scopes.at(-1)?.add(node.text);
        if (!isCalled && parent?.type !== 'alias' && scopes.some((scope) => scope.has(node.text)))
          found.add(node.start);
      }
      for (const child of node.children) visit(child, child.field === 'object' && CLOSED.test(type) ? outer : scopes);
    };
    visit(tree.root, []);
    return found;
  });
}

function binds(node: Node): boolean {
  const { type, field, parent } = node;
  if (type === 'hash_key_symbol') return parent?.type === 'keyword_pattern' && !parent.get('value');
  if (field === 'name')
    return /_(parameter|pattern)$/.test(parent?.type ?? '') && parent?.type !== 'variable_reference_pattern';
  return (
    field === 'pattern' || parent?.type === 'keyword_pattern' || BINDING.test(parent?.type ?? '') || isAssigned(node)
  );
}
