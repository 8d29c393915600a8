import { type Binding, boundIn, type NameUse, type Naming, slotOf, wordsOf } from '../naming.ts';
import type { Node } from '../tree.ts';

const FUNCTIONS = ['function_declaration', 'method_declaration', 'func_literal', 'function_type', 'method_elem'];
const SCOPES = [
  ...wordsOf(`block if_statement for_statement expression_switch_statement type_switch_statement expression_case type_case
    default_case communication_case`),
];

export const goNaming: Naming = {
  grammar: () => 'go',
  identifier: /^(?!_$)[\p{L}_][\p{L}\p{Nd}_]*$/u,
  keywords:
    wordsOf(`break case chan const continue default defer else fallthrough for func go goto if import interface map
    package range return select struct switch type var true false nil iota`),
  useOf,
  sharesFolder: true,
  isFixed: ({ name, kind }) => kind === 'Function' && (name === 'main' || name === 'init'),
  isReserved: (name, { kind }) => kind === 'Function' && name === 'init',
  privateTo: (name) => (/^\p{Lu}/u.test(name) ? undefined : 'package'),
};

function useOf(name: Node): NameUse {
  const parent = name.parent as Node;
  const slot = slotOf(name);
  if (parent.type === 'package_clause') return { form: 'other' };
  if (name.type === 'package_identifier') return { form: 'qualifier' };
  if (slot === 'selector_expression.field' || slot === 'qualified_type.name') return { form: 'member' };
  if (slot === 'field_declaration.name') return { form: 'key', shape: shapeOf(parent.parent as Node) };
  if (name.type === 'field_identifier') return { form: 'key' };
  if (parent.type === 'literal_element' && parent.parent?.type === 'keyed_element' && !parent.previous) {
    const type = parent.parent.parent?.parent?.get('type')?.type ?? '';
    // The key of a map is a value, and that of a struct is a field. A named type may be either.
    return { form: /^(map|slice|\w*array)_type$/.test(type) ? 'variable' : 'unsure' };
  }
  return { form: 'variable', binds: bindingOf(name, parent) };
}

function shapeOf(fields: Node): string {
  return fields.children.flatMap((field) => field.all('name').map(({ text }) => text)).join(' ');
}

function bindingOf(name: Node, parent: Node): Binding | undefined {
  if (name.field === 'name' && parent.type.endsWith('parameter_declaration')) {
    const holder = parent.within(...FUNCTIONS, 'type_spec') ?? parent;
    const isOfType = parent.type.startsWith('type_');
    return boundIn(holder, isOfType ? holder.start : (holder.get('body')?.start ?? holder.end));
  }
  if (/^(var|const)_spec\.name$/.test(slotOf(name))) return localFrom(parent, parent.end);
  if (/^type_(spec|alias)\.name$/.test(slotOf(name))) return localFrom(parent, parent.start);
  const statement = parent.type === 'expression_list' ? (parent.parent as Node) : undefined;
  if (!statement || !/^\s*:=/.test(name.tree.text.slice(parent.end, parent.end + 80))) return undefined;
  return statement.type === 'type_switch_statement'
    ? boundIn(statement, statement.get('value')?.end)
    : localFrom(statement, statement.end);
}

/** What a package declares is in the graph. A function's parameters and the top of its body are one scope. */
function localFrom(declaration: Node, from: number): Binding | undefined {
  const scope = declaration.within(...SCOPES);
  return scope && boundIn(scope.parent && FUNCTIONS.includes(scope.parent.type) ? scope.parent : scope, from);
}
