import { remembered } from '../../../core/collections.ts';
import type { Role } from '../../../core/graph/model.ts';
import type { WrittenName } from '../outlined/outlining.ts';
import type { Node, Tree } from '../tree.ts';
import { declaratorOf, isInBody, labelOf } from './declarators.ts';
import { KEYWORDS, TAGS } from './keywords.ts';
import { isLikeMacro, macroOf, partsOfDirective, type Token, tokensIn } from './tokens.ts';

const SCOPES =
  /^(compound_statement|function_definition|lambda_expression|template_declaration|catch_clause|(for|if|while|switch)_statement|for_range_loop)$/;
const CALLED = /^(?:\s*<[^;(){}]*>)?\s*\(/;
const WRITTEN = /^\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)/;

const known = new WeakMap<Tree, ReadonlySet<number>>();

/** It reads the tokens, and asks the parse only which of them are variables, and what they do. */
export function namesIn(tree: Tree): WrittenName[] {
  const variables = variablesIn(tree);
  const names: WrittenName[] = [];
  const add = (tokens: readonly Token[], isSkipped: (token: Token, at: number) => boolean): void => {
    for (const [at, token] of tokens.entries()) {
      const { kind, text, start } = token;
      if (text === 'operator' && tree.root.leafAt(start).type === 'operator_name')
        names.push({ name: labelOf(tree.root.leafAt(start)), start, role: 'call' });
      if (kind !== 'word' || KEYWORDS.has(text) || isSkipped(token, at)) continue;
      // A destructor's name starts at its tilde.
      const leaf = tree.root.leafAt(start);
      if (leaf.parent?.type === 'destructor_name' && !leaf.within('call_expression')) continue;
      names.push({ name: text, start, role: roleOf(tokens, at, leaf) });
    }
  };
  const tokens = tokensIn(tree.text);
  add(tokens, ({ start }) => variables.has(start));
  for (const directive of tokens.filter(({ kind }) => kind === 'directive')) {
    const { command, operands } = partsOfDirective(directive);
    if (command === 'define') {
      const { parameters, body } = macroOf(operands);
      add(body, ({ text }, at) => parameters.has(text) || body[at - 1]?.text === '##' || body[at + 1]?.text === '##');
    } else if (/^(include|import)/.test(command)) add(operands[0]?.kind === 'word' ? operands : [], () => false);
    else if (!/^(error|warning|line)$/.test(command)) add(operands, ({ text }) => text === 'once');
  }
  return names;
}

function roleOf(tokens: readonly Token[], at: number, leaf: Node): Role {
  const { end } = tokens[at] as Token;
  const after = leaf.tree.text.slice(end, end + 200);
  if (tokens[at + 1]?.text === '::') return 'qualifier';
  if (leaf.within('using_declaration')) return 'import';
  if (tokens[at + 1]?.text === '(' || CALLED.test(after)) return 'call';
  if (leaf.type === 'type_identifier' || TAGS.has(tokens[at - 1]?.text ?? '')) return 'type';
  return WRITTEN.test(after) ? 'write' : 'read';
}

/** The offsets of the names that are parameters, local variables, labels, or the namespaces that are opened. */
export function variablesIn(tree: Tree): ReadonlySet<number> {
  return remembered(known, tree, () => {
    const found = new Set<number>();
    /** For each name, whether each of its declarations in scope may be called. */
    const inScope = new Map<string, boolean[]>();
    const visit = (node: Node, outer: string[]): void => {
      const { type, text, start, parent, field } = node;
      const isPrototype = type === 'parameter_list' && !isOfDefinition(node);
      const own = SCOPES.test(type) || isPrototype ? [] : outer;
      for (const [name, isCallable] of declaredIn(node)) {
        found.add(name.start);
        remembered(inScope, name.text, () => []).push(isCallable);
        own.push(name.text);
      }
      const isLabel = type === 'statement_identifier' && !node.within('field_declaration_list', 'ERROR');
      if (isLabel || type === 'virtual_specifier') found.add(start);
      if ((type === 'identifier' || /^(type|namespace)_identifier$/.test(type)) && !isQualified(parent, field)) {
        const isCallable = inScope.get(text)?.at(-1);
        if (isCallable || (isCallable === false && !CALLED.test(tree.text.slice(node.end, node.end + 200))))
          found.add(start);
      }
      if (type === 'namespace_definition') node.get('name')?.each((part) => Boolean(found.add(part.start)));
      for (const child of node.children) visit(child, own);
      if (own !== outer) for (const name of own) inScope.get(name)?.pop();
    };
    visit(tree.root, []);
    return found;
  });
}

function isQualified(parent: Node | undefined, field: string | undefined): boolean {
  return field === 'name' && parent?.type === 'qualified_identifier';
}

function isOfDefinition(list: Node): boolean {
  const holder = list.within(
    'function_definition',
    'lambda_expression',
    'catch_clause',
    'compound_statement',
    'parameter_list',
    'field_declaration_list',
  );
  return holder?.type === 'function_definition' ? !isInBody(holder) : /^(lambda|catch)/.test(holder?.type ?? '');
}

/** The variables that a node declares, each with whether a call of its name is sure to mean it. */
function declaredIn(node: Node): [name: Node, isCallable: boolean][] {
  const { type, field, parent, children } = node;
  if (/type_parameter_declaration$/.test(type))
    return node
      .ofType('type_identifier')
      .slice(0, 1)
      .map((name) => [name, true]);
  if (type === 'structured_binding_declarator') return children.map((name) => [name, true]);
  if (field !== 'declarator' || !parent) return [];
  const isLocal = parent.type === 'declaration' && isInBody(parent);
  if (!isLocal && !/parameter_declaration$|^for_range_loop$/.test(parent.type)) return [];
  const declarator = declaratorOf(node);
  if (!declarator || declarator.qualifiers.length > 0) return [];
  const hasOperands = declarator.parameters !== undefined || node.get('value')?.type === 'argument_list';
  // Where the parser is lost, a call can seem to declare its name.
  if (hasOperands && (!isLocal || node.within('ERROR') || parent.ofType('ERROR').length > 0)) return [];
  if (!isLocal) return [[declarator.name, !node.within('ERROR')]];
  // A macro before a statement reads as a type: `UNLOCK close(file);`.
  const written = parent.get('type');
  const isBare = written?.type === 'type_identifier' && written.end < declarator.name.start;
  const between = node.tree.text.slice(written?.end, declarator.name.start);
  const isDoubtful =
    isBare && /^\s*$/.test(between) && (/[\r\n]/.test(between) || (hasOperands && isLikeMacro(written.text)));
  const isElsewhere = parent.ofType('storage_class_specifier').some(({ text }) => text === 'extern');
  return isDoubtful || isElsewhere ? [] : [[declarator.name, !hasOperands]];
}
