import type { Node } from '../../tree.ts';
import { type Tag, tagsIn } from '../docblock.ts';
import { namespaceAt } from '../namespaces.ts';
import { docOf, parametersOf, variableOf } from '../nodes.ts';
import { typeOfConstant } from './implied.ts';
import type { Assertion, Member, Parameter } from './model.ts';
import { TypeReader, type TypeScope, typeIn } from './type-reader.ts';
import { type TemplateType, type Type, UNKNOWN } from './types.ts';

const TEMPLATE = /^template(-(co|contra)variant)?$/;
const PARAMETER = /&?\s*(?:\.\.\.)?\s*(\$[\p{L}\p{N}_]+)/uy;

export function scopeAt(node: Node): TypeScope {
  return { namespace: namespaceAt(node), named: new Map() };
}

/** A scope with the templates and aliases that a docblock declares. `owner` starts the ids of a class's templates. */
export function withTemplates(
  outer: TypeScope,
  tags: readonly Tag[],
  owner = '',
): { scope: TypeScope; templates: TemplateType[] } {
  const declaring = tags.filter(({ name }) => TEMPLATE.test(name) || name === 'type' || name === 'import-type');
  if (declaring.length === 0) return { scope: outer, templates: [] };
  const named = new Map(outer.named);
  const scope = { ...outer, named };
  const templates = new Map<string, TemplateType>();
  for (const { name: kind, text } of declaring.toSorted((a, b) => a.at - b.at)) {
    const reader = new TypeReader(text, scope);
    const [name] = reader.take(/\w+/y) ?? [];
    if (!name) continue;
    // Its own bound may name it.
    named.set(name, UNKNOWN);
    if (kind === 'import-type') named.set(/\sas\s+(\w+)/.exec(text)?.[1] ?? name, UNKNOWN);
    else if (kind === 'type') named.set(name, reader.take(/=?/y) ? reader.type() : UNKNOWN);
    else {
      const bound = reader.take(/[ \t]+(of|as)\s/y, false) ? reader.type() : UNKNOWN;
      const template: TemplateType = { is: 'template', id: owner + name, bound };
      templates.set(name, template);
      named.set(name, [template]);
    }
  }
  return { scope, templates: [...templates.values()] };
}

/** What a function, method or closure takes and gives. */
export function signatureOf(
  node: Node,
  outer: TypeScope,
): Pick<Member, 'native' | 'doc' | 'parameters' | 'assertions'> & { scope: TypeScope } {
  const tags = tagsIn(docOf(node));
  const { scope } = withTemplates(outer, tags);
  const documented = new Map(tags.flatMap((tag) => (tag.name === 'param' ? variableIn(tag, scope) : [])));
  const returned = tags.findLast(({ name }) => name === 'return');
  const assertions = tags.flatMap((tag) => assertionIn(tag, scope));
  return {
    scope,
    native: nativeType(node.get('return_type'), outer),
    doc: returned && typeIn(returned.text, scope),
    assertions: assertions.length > 0 ? assertions : undefined,
    parameters: parametersOf(node).map((each): Parameter => {
      const [name, fallback] = [(variableOf(each) as Node).text, each.get('default_value')];
      return {
        name,
        native: nativeType(each.get('type'), outer),
        doc: documented.get(name) ?? documentedType(each, name, scope),
        isReference: each.get('reference_modifier') !== undefined || each.get('name')?.type === 'by_ref',
        isRest: each.type === 'variadic_parameter',
        fallback: fallback && typeOfConstant(fallback, outer),
      };
    }),
  };
}

export function nativeType(node: Node | undefined, scope: TypeScope): Type | undefined {
  return node && typeIn(node.text, scope);
}

/** What the `@var` above a property, constant or parameter says of it. */
export function documentedType(node: Node, name: string, scope: TypeScope): Type | undefined {
  const all = tagsIn(docOf(node)).flatMap((tag) => (tag.name === 'var' ? variableIn(tag, scope) : []));
  return all.findLast(([own]) => own === name || own === '')?.[1];
}

/** The variable and the type of a `@param` or `@var`, in either order. The variable may be left out. */
export function variableIn({ text }: Tag, scope: TypeScope): [name: string, type: Type][] {
  const reader = new TypeReader(text, scope);
  const first = /^\s*\$this\s*(\||$)/.test(text) ? undefined : reader.take(PARAMETER)?.[1];
  // After a variable, what follows is a type only if nothing else does.
  if (text.trim() === '' || (first && !/^[ \t]+\S+$/.test(reader.rest))) return [];
  const type = reader.type();
  return [[first ?? reader.take(PARAMETER)?.[1] ?? '', type]];
}

function assertionIn({ name, text }: Tag, scope: TypeScope): Assertion[] {
  const [found, result] = /^assert(?:-if-(true|false))?$/.exec(name) ?? [];
  const reader = new TypeReader(text, scope);
  if (!found || reader.take(/!/y)) return [];
  reader.take(/=/y);
  const type = reader.type();
  const [parameter] = reader.take(/\$\w+(?![\w-])/y) ?? [];
  return parameter ? [{ parameter, type, when: result === undefined ? undefined : result === 'true' }] : [];
}
