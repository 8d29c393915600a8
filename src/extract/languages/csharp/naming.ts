import { type Binding, boundIn, IDENTIFIER, type NameUse, type Naming, slotOf, wordsOf } from '../naming.ts';
import type { Node } from '../tree.ts';
import { labelInferredFrom } from './inferred.ts';
import { isBinder, isLabel, isOfNamespace, TYPES } from './nodes.ts';
import { RESERVED_MEMBERS } from './patterns.ts';

export const KEYWORDS = wordsOf(`abstract as base bool break byte case catch char checked class const continue decimal
  default delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int
  interface internal is lock long namespace new null object operator out override params private protected public readonly
  ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong
  unchecked unsafe ushort using virtual void volatile while`);

/** A variable is seen in all of the nearest of these, even before its declaration. */
const SCOPES = `block switch_body switch_expression_arm for_statement foreach_statement while_statement using_statement
  fixed_statement catch_clause lambda_expression query_expression arrow_expression_clause constructor_declaration
  field_declaration property_declaration compilation_unit`.split(/\s+/);

export const csharpNaming: Naming = {
  grammar: () => 'c-sharp',
  identifier: IDENTIFIER,
  keywords: KEYWORDS,
  typeKeywords: /^(var|dynamic|record|file|required|scoped|extension|nint|nuint)$/,
  escape: '@',
  useOf,
  hasOverloads: true,
  hasKeywordArguments: true,
  sharesFolder: true,
  forbidsShadowing: true,
  markerTypes: /^Object$/,
  namesFiles: true,
  // `[Audit]` means `AuditAttribute`.
  isFixed: ({ name, kind }) =>
    kind === 'Class' ? /.Attribute$/.test(name) : name === 'Main' || RESERVED_MEMBERS.test(name),
  isReserved: (name, { kind, fqn }) => kind !== 'Argument' && kind !== 'Value' && fqn.split('.').at(-2) === name,
};

function useOf(name: Node): NameUse {
  const own = name.parent?.type === 'generic_name' ? name.parent : name;
  const [parent, slot] = [own.parent as Node, slotOf(own)];
  if (isOfNamespace(own)) return { form: 'other' };
  if (slot === 'argument.name' && parent.parent?.type === 'argument_list') return { form: 'key' };
  if (isLabel(own)) return { form: parent.type === 'attribute_argument' ? 'key' : 'other' };
  if (isKey(own, parent)) return { form: 'key' };
  if (/^(member_access_expression|member_binding_expression)\.name$/.test(slot))
    return { form: 'member', label: labelInferredFrom(name) };
  if (parent.type.endsWith('qualified_name')) {
    const isLast = own.field === 'name' && parent.parent?.type !== 'qualified_name' && !isNamespaceUsed(parent);
    return isLast ? { form: 'member' } : { form: 'qualifier', space: 'type' };
  }
  if (parent.type === 'type_parameter')
    return { form: 'variable', space: 'type', binds: boundIn(parent.parent?.parent as Node) };
  if (name.type === 'implicit_parameter' || isBinder(name))
    return { form: 'variable', space: 'value', binds: bindingOf(name) };
  const isType =
    own.field === 'type' ||
    own.field === 'returns' ||
    /^(base_list|type_argument_list|attribute|explicit_interface_specifier|type_parameter_constraints_clause)$/.test(
      parent.type,
    ) ||
    /^(class|struct|record|interface|enum|delegate|constructor|destructor)_declaration\.name$/.test(slot);
  if (isType) return { form: 'variable', space: 'type' };
  if (own.field === 'name') return { form: 'name', space: 'value' };
  // `Color.Red` may start with a type or a value.
  if (slot === 'member_access_expression.expression') return { form: 'variable' };
  return { form: 'variable', space: 'value', label: labelInferredFrom(name) };
}

/** A member's name in an initializer, a pattern or an attribute. */
function isKey({ field, previous }: Node, parent: Node): boolean {
  if (parent.type === 'subpattern' || parent.type === 'with_initializer') return !previous;
  return (
    field === 'left' &&
    parent.type === 'assignment_expression' &&
    /^(initializer_expression|attribute_argument)$/.test(parent.parent?.type ?? '')
  );
}

function isNamespaceUsed({ parent }: Node): boolean {
  return parent?.type === 'using_directive' && !/\bstatic\b|=/.test(parent.text);
}

function bindingOf(name: Node): Binding | undefined {
  const owner = name.parent?.type === 'parameter' ? name.parent.parent?.parent : undefined;
  const scope = owner ?? name.within(...SCOPES);
  // A member of the same name hides a primary constructor's parameter, and a type does not see top-level variables.
  const isRough = scope?.type === 'compilation_unit' || TYPES.includes(scope?.type ?? '');
  return scope && { ...boundIn(scope), isRough };
}
