import { type Binding, boundIn, type NameUse, type Naming, slotOf, wordsOf } from '../naming.ts';
import type { Node } from '../tree.ts';

const BLOCKS = ['block', 'constructor_body', 'for_statement', 'switch_block', 'lambda_expression'];

export const javaNaming: Naming = {
  grammar: () => 'java',
  identifier: /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u,
  keywords:
    wordsOf(`_ abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native new null package
    private protected public return short static strictfp super switch synchronized this throw throws transient true try
    void volatile while`),
  useOf,
  useInString,
  hasOverloads: true,
  sharesFolder: true,
  forbidsShadowing: true,
  markerTypes: /^(Object|Serializable|Cloneable|RandomAccess)$/,
  namesFiles: true,
  isFixed: ({ name, signature = '' }, parent) =>
    name === 'serialVersionUID' ||
    (name === 'main' && signature.includes('static')) ||
    // `@Size(3)` sets it without a word.
    (name === 'value' && parent?.signature?.includes('@interface') === true),
};

function useOf(name: Node): NameUse {
  const parent = name.parent as Node;
  const slot = slotOf(name);
  if (/^(labeled|break|continue)_statement$/.test(parent.type) || name.within('package_declaration'))
    return { form: 'other' };
  if (/^scoped_\w*identifier$/.test(parent.type)) {
    if (parent.parent?.type === parent.type || !name.previous) return { form: 'qualifier', space: 'type' };
    return { form: parent.parent?.type === 'import_declaration' ? 'name' : 'member' };
  }
  if (slot === 'field_access.field' || (parent.type === 'method_reference' && name.previous)) return { form: 'member' };
  if (slot === 'element_value_pair.key') return { form: 'key' };
  if (slot === 'method_invocation.name' && parent.get('object')) return { form: 'member' };
  if (/^(method_\w+|annotation_type_element_declaration)\.name$/.test(slot)) return { form: 'name', space: 'method' };
  if (parent.type === 'type_parameter')
    return { form: 'variable', space: 'type', binds: boundIn(parent.parent?.parent as Node) };
  if (name.type === 'type_identifier' || /(_declaration|annotation)\.name$/.test(slot))
    return { form: 'variable', space: 'type' };
  const component = componentOf(name);
  if (component) return { form: 'name', space: 'value', sameAs: component.start };
  return { form: 'variable', space: 'value', binds: bindingOf(name, parent) };
}

/** An annotation may hold a query or an expression, as in `u.name` and `#user`. `${a.b}` and a bare `a.b` name a setting. */
function useInString(string: Node, offset: number): NameUse | undefined {
  const before = string.tree.text.slice(string.start, offset);
  const isSetting = /\$\{[^}]*$/.test(before) || /^"[\w.-]+"$/.test(string.text);
  const isCode = string.within('annotation') && /([\w)]\.|#)$/.test(before) && !isSetting;
  return isCode ? { form: before.endsWith('#') ? 'unsure' : 'string' } : undefined;
}

/** The constructor of a record must name its parameters as the record does. */
function componentOf(name: Node): Node | undefined {
  const record = name.within('constructor_declaration', 'compact_constructor_declaration')?.parent?.parent;
  const components = record?.type === 'record_declaration' ? record.get('parameters')?.children : undefined;
  return components?.map((each) => each.get('name')).find((each) => each?.text === name.text);
}

function bindingOf(name: Node, parent: Node): Binding | undefined {
  const until = (scope: Node | undefined, from = name.start): Binding | undefined =>
    scope && { key: `${name.start}`, from, to: scope.end };
  switch (slotOf(name)) {
    case 'variable_declarator.name':
      if (parent.parent?.type === 'local_variable_declaration') return until(parent.within(...BLOCKS));
      return parent.parent?.type === 'spread_parameter' ? until(parent.parent.parent?.parent) : undefined;
    case 'formal_parameter.name':
      return parent.parent?.parent?.type === 'record_declaration' ? undefined : until(parent.parent?.parent);
    case 'catch_formal_parameter.name':
    case 'inferred_parameters.':
      return until(parent.parent);
    case 'lambda_expression.parameters':
      return until(parent);
    case 'enhanced_for_statement.name':
      return until(parent, parent.get('body')?.start);
    case 'resource.name':
      return until(parent.parent?.parent?.get('body'));
    // Where the variable of a pattern is seen depends on the flow, and the rest of its block holds all of that.
    case 'instanceof_expression.name':
    case 'type_pattern.':
    case 'record_pattern_component.':
      return { key: `${name.start}`, from: name.start, to: (parent.within(...BLOCKS) ?? parent).end, isRough: true };
    default:
      return undefined;
  }
}
