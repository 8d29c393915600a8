import {
  type Binding,
  boundIn,
  type Mix,
  type NameUse,
  type Naming,
  patternAround,
  slotOf,
  withColon,
  wordsOf,
} from '../naming.ts';
import type { Node } from '../tree.ts';
import { Markup } from './markup-naming.ts';

const PATTERN_PARTS = wordsOf(`pair_pattern.value object_pattern. array_pattern. rest_pattern. assignment_pattern.left
  object_assignment_pattern.left`);
const FUNCTIONS = [
  ...wordsOf(`function_declaration function_expression generator_function generator_function_declaration arrow_function
    method_definition`),
];
const TAG_PARTS = wordsOf('member_expression.object member_expression.property');
const UNION_PARTS = wordsOf('union_type. intersection_type. parenthesized_type.');
const MEMBER_BODIES = wordsOf('class_body interface_body object_type');
const LOADS = /^[(\s]*(?:await\s+)?(?:import|require|(?:vi|jest)\.(?:import|require)\w+)\s*[(<]/;
const EXPORTS = /^(?:module\.)?exports$/;

/** The declarations whose name is a variable of the block around them, each with its space. */
const DECLARATIONS: Record<string, NameUse['space']> = {
  function_declaration: 'value',
  generator_function_declaration: 'value',
  function_signature: 'value',
  interface_declaration: 'type',
  type_alias_declaration: 'type',
  class_declaration: undefined,
  abstract_class_declaration: undefined,
  enum_declaration: undefined,
  internal_module: undefined,
  module: undefined,
};

export const typescriptNaming: Naming = {
  grammar: (file, scripts) =>
    /\.([cm]?ts|vue|svelte|astro)$/.test(file) && !scripts.some(({ language }) => language?.endsWith('sx'))
      ? 'typescript'
      : 'tsx',
  identifier: /^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u,
  keywords:
    wordsOf(`arguments await break case catch class const continue debugger default delete do else enum eval export
    extends false finally for function if implements import in instanceof interface let new null package private protected
    public return static super switch this throw true try typeof undefined var void while with yield`),
  typeKeywords: /^(any|bigint|boolean|infer|keyof|never|number|object|readonly|string|symbol|unique|unknown)$/,
  useOf,
  useInString,
  mixOf,
  markupOf: (file, text, scripts) => new Markup(file, text, scripts),
  readsStores: (file) => file.endsWith('.svelte'),
  hidesUnexported: (file) => /(?<!\.d)\.([cm]?tsx?|vue|svelte|astro)$/.test(file),
  isFixed: ({ fqn }) => /[:.](global|JSX(\.\w+)?)$/.test(fqn) || /:default$/.test(fqn),
  isReserved: (name, { kind, signature = '' }) =>
    (kind === 'Method' || kind === 'Property') &&
    (/^(#?constructor|__proto__)$/.test(name) || (name === 'prototype' && /\bstatic\b/.test(signature))),
  takesAnyKey: /\[\w+: string\]\s*:/,
  followsValues: true,
  inheritsByName: true,
  takesAll: /^\s*export\s*(type\s*)?\*\s*from\b/,
};

function useOf(name: Node, file: string): NameUse {
  const parent = name.parent as Node;
  const slot = slotOf(name);
  const tag = patternAround(name, TAG_PARTS);
  if (tag.parent?.type === 'jsx_closing_element') {
    const opening = tag.parent.parent?.get('open_tag')?.get('name');
    return { form: 'other', sameAs: opening && opening.start + name.start - tag.start };
  }
  if (name.type === 'statement_identifier' || /^(index_signature\.name|jsx_namespace_name)/.test(slot))
    return { form: 'other' };
  if (/^jsx_\w+_element\.name$/.test(slot))
    return /^[a-z]/.test(name.text) ? { form: 'other' } : { form: 'variable', space: 'value', isTag: true };
  if (name.type === 'shorthand_property_identifier')
    // In `module.exports = { save }` the key is the name of an export, which follows the variable.
    return isExports(parent)
      ? { form: 'variable', space: 'value' }
      : { form: 'variable', space: 'value', shorthand: { isPattern: false, spell: withColon } };
  if (name.type.endsWith('property_identifier') || /^nested_\w*identifier\.(name|property)$/.test(slot))
    return memberUse(name, parent);
  if (/^(import|export)_specifier$/.test(parent.type)) return specifierUse(name, parent);
  if (parent.type === 'namespace_export') return { form: 'other' };
  if (/^(import_clause|namespace_import|import_require_clause|import_alias)$/.test(parent.type) && !name.previous)
    return { form: 'variable', binds: { ...blockAround(name), isAlias: true } };
  if (name.field === 'name' && Object.hasOwn(DECLARATIONS, parent.type)) {
    const isAmbient =
      parent.within('ambient_declaration') !== undefined ||
      (file.endsWith('.d.ts') && !/^\s*(im|ex)port\b/m.test(name.tree.text));
    return { form: 'variable', space: DECLARATIONS[parent.type], binds: blockAround(parent), isAmbient };
  }
  if (/^(function_expression|generator_function|class)\.name$/.test(slot))
    return { form: 'variable', binds: { ...boundIn(parent), key: `own ${parent.start}` } };
  if (name.type === 'type_identifier') return { form: 'variable', space: 'type', binds: typeBinding(name, parent) };
  const isPattern = name.type === 'shorthand_property_identifier_pattern';
  const isOfAnySpace = /^(export_statement\.value|nested_)/.test(slot);
  return {
    form: 'variable',
    space: isOfAnySpace ? undefined : 'value',
    binds: valueBinding(name),
    shorthand: isPattern ? { isPattern, spell: withColon } : undefined,
    isOfModule: isPattern && isTakenFromModule(name),
  };
}

/** A string is code in `eval`, and a path of members in `get(order, 'buyer.name')`. */
function useInString(string: Node): NameUse | undefined {
  const call = string.parent?.type === 'arguments' ? string.parent.parent : undefined;
  const callee = (call?.get('function') ?? call?.get('constructor'))?.text ?? '';
  if (/^(eval|Function)$/.test(callee)) return { form: 'unsure' };
  const takesPath = string.previous && /^((_|lodash)\.)?(get|set|has|unset|pick|omit|\w+By)$/.test(callee);
  return takesPath && /^.[\w$.[\]]+.$/.test(string.text) ? { form: 'string' } : undefined;
}

function mixOf(node: Node): Mix | undefined {
  const isAssign = node.type === 'call_expression' && node.get('function')?.text === 'Object.assign';
  if (!isAssign && !/^(object|intersection_type|jsx_(opening|self_closing)_element)$/.test(node.type)) return undefined;
  const partsOf = (whole: Node): Node[] =>
    whole.children.flatMap((part) => (/^(object(_type)?|intersection_type)$/.test(part.type) ? partsOf(part) : part));
  const parts = partsOf((isAssign && node.get('arguments')) || node).filter(
    ({ field }) => field !== 'name' && field !== 'type_arguments',
  );
  const keys = parts.flatMap((part) => {
    if (part.type === 'shorthand_property_identifier') return part;
    const key = /^(pair|jsx_attribute|method_definition|\w+_signature)$/.test(part.type)
      ? (part.get('name') ?? part.children[0])
      : undefined;
    return key?.children[0] ?? key ?? [];
  });
  return { start: node.start, keys, wholes: parts.length - keys.length };
}

function memberUse(name: Node, parent: Node): NameUse {
  const holder = parent.get('object') ?? parent.get('module');
  if (parent.type === 'jsx_attribute')
    return { form: /^[a-z][\w-]*$/.test(parent.parent?.get('name')?.text ?? '') ? 'other' : 'key' };
  if (parent.type === 'pair_pattern') return { form: 'member', isOfModule: isTakenFromModule(parent) };
  const value = holder ? parent.field === 'left' && parent.parent?.get('right') : parent.get('value');
  const last = value ? (value.get('property') ?? value) : undefined;
  const holdsNamesake = last?.text === name.text;
  const isExport = holder ? EXPORTS.test(holder.text) : isExports(parent.parent);
  if (holdsNamesake && isExport) return { form: 'member', sameAs: last?.start, isOfModule: true };
  if (holder) return { form: 'member', holdsNamesake, isOfModule: isExport || isModule(holder) };
  const body = parent.parent;
  const isPiece = body && (MEMBER_BODIES.has(body.type) || parent.type === 'method_definition');
  // The declarations of one interface are merged.
  const merged = body?.type === 'interface_body' ? body.parent?.get('name')?.text : undefined;
  return {
    form: 'key',
    holdsNamesake,
    memberOf: isPiece ? (merged ?? `${patternAround(body, UNION_PARTS).start}`) : undefined,
  };
}

function specifierUse(name: Node, specifier: Node): NameUse {
  const [source, alias] = [specifier.get('name'), specifier.get('alias')];
  const sameAs = name === alias ? source?.start : undefined;
  if (specifier.type === 'import_specifier')
    return name === (alias ?? source)
      ? { form: 'variable', binds: blockAround(specifier), sameAs }
      : { form: 'member', isOfModule: true };
  const isLocal = name === source && !specifier.within('export_statement')?.get('source');
  const isExport = name === (alias ?? source);
  return isLocal ? { form: 'variable', isExport } : { form: 'member', isOfModule: true, sameAs, isExport };
}

function valueBinding(name: Node): Binding | undefined {
  const pattern = patternAround(name, PATTERN_PARTS);
  const holder = pattern.parent as Node;
  switch (slotOf(pattern)) {
    case 'variable_declarator.name': {
      const binding = holder.parent?.type === 'variable_declaration' ? functionAround(holder) : blockAround(holder);
      return { ...binding, isAlias: pattern === name && /^require\(/.test(holder.get('value')?.text ?? '') };
    }
    case 'required_parameter.pattern':
    case 'optional_parameter.pattern':
    case 'required_parameter.name':
    case 'optional_parameter.name':
      return holder.parent?.type === 'formal_parameters' ? scopeOf(holder.parent.parent as Node) : boundIn(holder);
    case 'arrow_function.parameter':
    case 'catch_clause.parameter':
      return boundIn(holder);
    case 'for_in_statement.left':
      return holder.get('kind')?.text === 'var' ? functionAround(holder) : holder.get('kind') && boundIn(holder);
    default:
      return undefined;
  }
}

function typeBinding(name: Node, parent: Node): Binding | undefined {
  const slot = slotOf(name);
  const scope =
    slot === 'type_parameter.name'
      ? parent.parent?.parent
      : slot === 'mapped_type_clause.name'
        ? parent.parent
        : parent.type === 'infer_type' && !name.previous && parent.within('conditional_type');
  return scope ? boundIn(scope) : undefined;
}

function blockAround(node: Node): Binding {
  const block = node.within('statement_block', 'for_statement', 'switch_body') ?? node.tree.root;
  return scopeOf(block.parent && FUNCTIONS.includes(block.parent.type) ? block.parent : block);
}

function functionAround(node: Node): Binding {
  return scopeOf(node.within(...FUNCTIONS, 'internal_module', 'class_static_block') ?? node.tree.root);
}

/** A function's parameters and the top of its body are one scope. */
function scopeOf(scope: Node): Binding {
  return boundIn(scope, scope.get('parameters')?.start);
}

function isExports(object: Node | undefined): boolean {
  return object?.field === 'right' && EXPORTS.test(object.parent?.get('left')?.text ?? '');
}

function isTakenFromModule(element: Node): boolean {
  const value = element.within('object_pattern')?.parent?.get('value');
  return value !== undefined && isModule(value);
}

/** Whether an expression loads a module, or is a name that its file gives to one or to a namespace. */
function isModule({ text, type, tree }: Node): boolean {
  if (type !== 'identifier') return LOADS.test(text);
  const name = text.replaceAll('$', '\\$');
  return new RegExp(String.raw`(?:\* as|namespace) ${name}\s|\b${name}\s*=\s*(?:await\s+)?(?:import|require)\(`).test(
    tree.text,
  );
}
