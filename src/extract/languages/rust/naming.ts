import { remembered } from '../../../core/collections.ts';
import {
  type Binding,
  boundIn,
  type NameUse,
  type Naming,
  patternAround,
  slotOf,
  withColon,
  wordsOf,
} from '../naming.ts';
import type { Node } from '../tree.ts';

const PATTERN_PARTS =
  wordsOf(`tuple_pattern. tuple_struct_pattern. struct_pattern. field_pattern.pattern field_pattern.name
  slice_pattern. or_pattern. ref_pattern. mut_pattern. reference_pattern. captured_pattern. match_pattern.`);
const PLAIN_DERIVES = wordsOf('Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd');
const FORMATS =
  /(^|::)(format(_args|_err)?|e?print(ln)?|write(ln)?|panic|unreachable|todo|unimplemented|trace|debug|info|warn|error|log|bail|anyhow|ensure|(debug_)?assert\w*)$/;
/** What a macro's tokens are tried as: values, and then statements. */
const READINGS = [
  ['fn f(){[', ']}'],
  ['fn f(){', '}'],
] as const;

const parsed = new WeakMap<Node, Node | undefined>();

export const rustNaming: Naming = {
  grammar: () => 'rust',
  identifier: /^(?!_$)(?:r#)?[\p{ID_Start}_]\p{ID_Continue}*$/u,
  keywords:
    wordsOf(`Self abstract as async await become box break const continue crate do dyn else enum extern false final fn
    for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try
    type typeof unsafe unsized use virtual where while yield`),
  typeKeywords: /^([iu](8|16|32|64|128|size)|f32|f64|bool|char|str)$/,
  escape: 'r#',
  useOf,
  useInString,
  parsedAround,
  takesAll: /^\s*(pub\S* )?use .*::\*/,
  matchesConstants: true,
  isFixed: ({ name, kind }) => kind === 'Function' && name === 'main',
};

function useOf(name: Node): NameUse {
  const parent = name.parent as Node;
  const slot = slotOf(name);
  if (/^(lifetime|label)$/.test(parent.type) || isNamedArgument(name)) return { form: 'other' };
  if (parent.type.startsWith('token_')) return tokenUse(name);
  if (slot === 'field_expression.field') return { form: 'member' };
  if (slot === 'field_declaration.name' || slot === 'enum_variant.name')
    return { form: 'key', isReflected: hasForeignDerive(name.within('struct_item', 'enum_item')) };
  if (name.type === 'field_identifier' || slot === 'type_binding.name') return { form: 'key' };
  if (slot === 'use_as_clause.alias') {
    const path = parent.get('path');
    return { form: 'name', sameAs: (path?.get('name') ?? path)?.start };
  }
  if (/^(scoped_\w+\.path|mod_item\.name|use_wildcard\.)$/.test(slot)) return { form: 'qualifier', space: 'type' };
  if (/^scoped_\w+\.name$/.test(slot)) {
    if (parent.field === 'path' && parent.parent?.type !== 'use_as_clause') return { form: 'qualifier', space: 'type' };
    return { form: /^use_(declaration|list)$/.test(parent.parent?.type ?? '') ? 'name' : 'member' };
  }
  if (/^(use_|macro_|attribute)/.test(parent.type)) return { form: 'name' };
  if (/^(function_\w*item|const_item|type_item|associated_type)\.name$/.test(slot)) {
    const holder = parent.parent?.parent;
    if (!holder || !/^(impl|trait)_item$/.test(holder.type)) return { form: 'name' };
    const trait = holder.get('trait')?.get('type') ?? holder.get('trait');
    return { form: 'key', requiredBy: (trait?.get('name') ?? trait)?.start };
  }
  if (parent.type === 'shorthand_field_initializer')
    return { form: 'variable', space: 'value', shorthand: { isPattern: false, spell: withColon } };
  if (name.type === 'shorthand_field_identifier') return fieldPatternUse(name, parent);
  if (name.type !== 'type_identifier') return { form: 'variable', space: 'value', binds: bindingOf(name) };
  const list = /^(type_parameter\.name|constrained_type_parameter\.left|type_parameters\.)$/.test(slot);
  return {
    form: 'variable',
    space: 'type',
    binds: list ? boundIn(name.within('type_parameters')?.parent as Node) : undefined,
  };
}

/** What serde or clap derives has the names in its data or flags. */
function hasForeignDerive(item: Node | undefined): boolean {
  for (let before = item?.previous; before?.type === 'attribute_item'; before = before.previous) {
    const [, list = ''] = /\bderive\(([^)]*)/.exec(before.text) ?? [];
    if (list.match(/\w+(?=\s*(,|$))/g)?.some((name) => !PLAIN_DERIVES.has(name))) return true;
  }
  return false;
}

function fieldPatternUse(name: Node, field: Node): NameUse {
  // The key goes before the `ref` or `mut` of the variable.
  const shorthand = { isPattern: true, spell: withColon, from: field.start };
  return { form: 'variable', space: 'value', binds: bindingOf(name), shorthand };
}

/** Among tokens that do not parse, only the neighbours tell. */
function tokenUse({ start, end, tree: { text }, parent }: Node): NameUse {
  const [before, after] = [text.slice(Math.max(0, start - 80), start), text.slice(end, end + 80)];
  if (/(?<!\.)\.\s*$|::\s*$/.test(before)) return { form: 'member' };
  if (/^\s*::/.test(after)) return { form: 'qualifier', space: 'type' };
  const lead = /[{,]\s*((?:ref\s+)?(?:mut\s+)?)$/.exec(before)?.[1];
  const isInStruct = parent?.text.startsWith('{') && /^\p{Lu}/u.test(parent.previous?.text ?? '');
  if (!isInStruct || lead === undefined || !/^\s*[,}]/.test(after)) return { form: 'unsure' };
  return { form: 'unsure', shorthand: { isPattern: true, spell: withColon, from: start - lead.length } };
}

function bindingOf(name: Node): Binding | undefined {
  // A pattern with a capital is a constant or a variant.
  if (/^\p{Lu}/u.test(name.text)) return undefined;
  const pattern = patternAround(name, PATTERN_PARTS);
  const holder = pattern.parent as Node;
  const within = (scope: Node | undefined, from: number): Binding | undefined =>
    scope && { key: `${(holder.type === 'parameter' ? (holder.parent as Node) : holder).start}`, from, to: scope.end };
  switch (slotOf(pattern)) {
    case 'let_declaration.pattern':
      return within(holder.parent, holder.end);
    case 'let_condition.pattern': {
      const whole = holder.within('if_expression', 'while_expression', 'match_arm');
      return within(whole?.get('consequence') ?? whole, holder.end);
    }
    case 'for_expression.pattern':
      return within(holder, holder.get('body')?.start ?? holder.end);
    case 'match_arm.pattern':
      return within(holder, holder.start);
    case 'parameter.pattern':
      return within(holder.parent?.parent, holder.parent?.end ?? holder.end);
    case 'closure_parameters.':
      return within(holder.parent, holder.end);
    default:
      return undefined;
  }
}

/** `width` in `println!("{width}", width = 3)`, whose arguments were parsed as an array. */
function isNamedArgument(name: Node): boolean {
  return slotOf(name) === 'assignment_expression.left' && name.parent?.parent?.type === 'array_expression';
}

/** The macros of each string that `parsedAround` has taken out of its tokens. */
const macros = new WeakMap<Node, Node>();

/** A format captures a variable, as in `"{total}"` or `"{:width$}"`. */
function useInString(string: Node, offset: number, name: string): NameUse | undefined {
  const { text } = string.tree;
  const [before, after] = [text.slice(string.start, offset), text.slice(offset + name.length, string.end)];
  const isCaptured = /(?<!\{)(\{\{)*\{$/.test(before)
    ? /^[:}]/.test(after)
    : /\{\w*:[^{}]*$/.test(before) && after[0] === '$';
  if (!isCaptured) return undefined;
  const root = string.parent?.type === 'array_expression' ? string.within('source_file') : undefined;
  const call = (root && macros.get(root)) ?? string.within('token_tree')?.parent;
  if (!call) return undefined;
  if (new RegExp(String.raw`,\s*${name}\s*=(?!=)`).test(text.slice(string.end, call.end))) return { form: 'other' };
  const macro = call.get('macro')?.text ?? '';
  // What an assertion compares is no format.
  const isCompared = /assert_(eq|ne)$/.test(macro) && !string.previous?.previous;
  return isCompared ? undefined : FORMATS.test(macro) ? { form: 'variable', space: 'value' } : { form: 'unsure' };
}

function parsedAround(node: Node): Node | undefined {
  const call = node.within('macro_invocation');
  const [tokens] = call?.ofType('token_tree') ?? [];
  if (!call || !tokens || node.start < tokens.start) return undefined;
  return remembered(parsed, tokens, () => {
    const root = READINGS.reduce<Node | undefined>(
      (found, [before, after]) => found ?? node.tree.reparse(before, tokens, after),
      undefined,
    );
    if (root) macros.set(root, call);
    return root;
  });
}
