import { append } from '../../../../core/collections.ts';
import { digest } from '../../../../core/graph/ids.ts';
import type { Node, Tree } from '../../tree.ts';
import { type Tag, taggedMembersIn, tagsIn } from '../docblock.ts';
import { keyOf, type NameKind, namespaceAt } from '../namespaces.ts';
import {
  argumentsOf,
  type ClassKind,
  classKindOf,
  definedBy,
  docOf,
  has,
  isName,
  nameOfClass,
  parametersOf,
  parentsOf,
  variableOf,
} from '../nodes.ts';
import { ANY_PROPERTY, impliedBy, impliedOf, typeOfConstant } from './implied.ts';
import { type ClassInfo, emptyClass, type FileDeclarations, type Member, methodKey, symbolOf } from './model.ts';
import { documentedType, nativeType, scopeAt, signatureOf, withTemplates } from './signatures.ts';
import { type TypeScope, typeIn } from './type-reader.ts';
import { type ObjectType, objectOf, type Type, UNKNOWN } from './types.ts';
import { keyIn } from './variables.ts';

/** All that a file declares, also under a condition or in a function. `library` is the package that it is part of. */
export function declarationsIn(tree: Tree, path: string, library: string): FileDeclarations {
  const found: FileDeclarations = { named: new Map(), places: new Map() };
  const add = (kind: NameKind, name: Node, declaration: ClassInfo | Member): void => {
    const key = keyOf(kind, declaration.name);
    if (!found.named.has(key)) found.named.set(key, declaration);
    found.places.set(name.start, declaration);
  };
  const addConstant = (name: Node, fqn: string, value: Node | undefined): void => {
    const implied = value && typeOfConstant(value, scopeAt(name));
    add('const', name, { name: fqn, symbol: symbolOf(library, `${fqn}.`), implied, parameters: [] });
  };
  let anonymous = 0;
  tree.root.each((node) => {
    const { type } = node;
    const kind = classKindOf(node);
    const name = kind ? nameOfClass(node) : type === 'function_definition' ? node.get('name') : undefined;
    if (name) {
      // scip-php numbers an anonymous class by its offset, which any edit above it would change.
      const own = type === 'anonymous_class' ? `anon-class-${numberOf(`${path} ${anonymous++}`)}` : name.text;
      const fqn = namespaceAt(node).prefix + own;
      if (kind) add('class', name, new ClassReader(node, emptyClass(kind, fqn, library), found.places).read());
      else add('function', name, callableOf(node, fqn, symbolOf(library, `${fqn}().`), scopeAt(node)).member);
    } else if (type === 'const_declaration' && !node.parent?.type.endsWith('declaration_list')) {
      for (const { children } of node.ofType('const_element'))
        if (children[0]) addConstant(children[0], namespaceAt(node).prefix + children[0].text, children[1]);
    } else if (type === 'global_declaration' || type === 'subscript_expression') {
      // These count as constants with a `$`, so that a script that has such a variable is resolved again when they change.
      for (const name of globalsIn(node)) found.named.set(keyOf('const', name), { name, symbol: '', parameters: [] });
    } else if (type === 'function_call_expression') {
      const defined = definedBy(node);
      if (defined) addConstant(defined, defined.text, argumentsOf(node)[1]?.value);
    }
    return true;
  });
  return found;
}

/** The variables of scripts that `global $a` or `$GLOBALS['a']` reaches. */
function globalsIn({ type, children }: Node): string[] {
  if (type === 'global_declaration') return children.map(({ text }) => text);
  const [holder, key] = children;
  const name = holder?.type === 'variable_name' && holder.text === '$GLOBALS' ? keyIn(key) : undefined;
  return name ? [`$${name}`] : [];
}

/** What the names in a class's types mean. In a trait, `self` is the class that uses it. */
export function scopeOfClass(node: Node, name: string, tags: readonly Tag[] = tagsIn(docOf(node))) {
  const namespace = namespaceAt(node);
  const isTrait = classKindOf(node) === 'Trait';
  const parent = node.ofType('base_clause')[0]?.children.find(isName);
  const named = new Map<string, Type>([
    ['self', isTrait ? [{ is: 'static', args: [] }] : objectOf(name)],
    ['parent', parent ? objectOf(namespace.classNamed(parent.text)) : UNKNOWN],
  ]);
  return withTemplates({ namespace, named }, tags, `${name}:`);
}

class ClassReader {
  private readonly tags: Tag[];
  private readonly scope: TypeScope;
  /** What its own code gives to each property. */
  private readonly stored = new Map<string, Type[]>();

  constructor(
    private readonly node: Node,
    private readonly info: ClassInfo,
    private readonly places: FileDeclarations['places'],
  ) {
    this.tags = tagsIn(docOf(node));
    ({ scope: this.scope, templates: info.templates } = scopeOfClass(node, info.name, this.tags));
  }

  read(): ClassInfo {
    const { node, info, tags, scope } = this;
    info.isFinal ||= has(node, 'final') || node.type === 'anonymous_class';
    info.parents = this.parents();
    info.mixins = tags.flatMap(({ name, text }) => (name === 'mixin' ? [typeIn(text, scope)] : []));
    for (const child of node.get('body')?.children ?? []) {
      if (child.type === 'method_declaration') this.method(child);
      else if (child.type === 'use_declaration') this.adaptations(child);
      else if (child.type === 'enum_case') this.add(child.get('name'), { native: objectOf(info.name), isStatic: true });
      else for (const element of child.ofType('property_element', 'const_element')) this.variable(child, element);
    }
    for (const [name, types] of this.stored) {
      const property = info.members.get(name);
      if (property && !property.doc && !property.native)
        property.implied = impliedOf([...types, ...(this.stored.get(ANY_PROPERTY) ?? [])]);
    }
    // A trait and the class that uses it see each other's private properties.
    const isShared = info.kind === 'Trait' || info.parents.some(({ link }) => link === 'uses_trait');
    // An heir may return or assign something else, and so may anyone to what is public.
    for (const [key, member] of info.members) {
      const { implied, isPrivate } = member;
      const isOpen =
        key.startsWith('$') || (key.endsWith(')') && !info.isFinal && implied?.some(({ is }) => is !== 'static'));
      if (implied && isOpen && (!isPrivate || (isShared && key.startsWith('$'))))
        member.implied = impliedOf([implied, UNKNOWN]);
    }
    for (const { kind, name, at, type, isStatic } of taggedMembersIn(tags)) {
      const key = kind === 'Method' ? methodKey(name) : name;
      const doc = type.trim() === '' ? undefined : typeIn(type, scope);
      const first = info.tagged.get(key);
      const member = { ...(first ?? this.member(name, kind === 'Method')), doc, isStatic };
      info.tagged.set(key, member);
      if (!first && !info.members.has(key)) this.places.set(at, member);
    }
    return info;
  }

  private parents(): ClassInfo['parents'] {
    const { node, scope, info } = this;
    const uses = node.get('body')?.ofType('use_declaration') ?? [];
    const generic = [...this.tags, ...uses.flatMap((each) => tagsIn(docOf(each)))]
      .flatMap(({ name, text }) => (/^(extends|implements|use)$/.test(name) ? typeIn(text, scope) : []))
      .filter((atom): atom is ObjectType => atom.is === 'object');
    const written = parentsOf(node).map(({ name, link }) => ({ fqn: scope.namespace.classNamed(name.text), link }));
    return [...written, ...implicitParents(node, info.kind)].map(({ fqn, link }) => ({
      link,
      type: generic.findLast(({ name }) => name.toLowerCase() === fqn.toLowerCase()) ?? {
        is: 'object',
        name: fqn,
        args: [],
      },
    }));
  }

  private method(node: Node): void {
    const name = node.get('name');
    if (!name) return;
    const { member, stored } = callableOf(node, name.text, this.member(name.text, true).symbol, this.scope);
    this.add(name, { ...member, ...modifiersOf(node), isAbstract: !node.get('body') }, true);
    for (const [property, types] of stored) for (const type of types) append(this.stored, property, type);
    for (const [at, parameter] of parametersOf(node).entries()) {
      const { native, doc } = member.parameters[at] ?? {};
      if (parameter.type !== 'property_promotion_parameter') continue;
      this.add(variableOf(parameter), { native, doc, ...modifiersOf(parameter) });
      append(this.stored, (variableOf(parameter) as Node).text, UNKNOWN);
    }
  }

  private variable(declaration: Node, { children: [name, value] }: Node): void {
    if (!name) return;
    const { scope } = this;
    const implied = value && typeOfConstant(value, scope);
    if (implied && name.type === 'variable_name') append(this.stored, name.text, implied);
    this.add(name, {
      native: nativeType(declaration.get('type'), scope),
      doc: documentedType(declaration, name.text, scope),
      implied,
      ...modifiersOf(declaration),
    });
  }

  private adaptations(use: Node): void {
    const { info, scope } = this;
    for (const { type, children } of use.ofType('use_list')[0]?.children ?? []) {
      const [method, ...others] = children.filter((each) => each.type !== 'visibility_modifier');
      const [trait, name = method] = method?.children ?? [];
      if (!name) continue;
      const key = methodKey(name.text);
      for (const { text } of others)
        if (type === 'use_as_clause')
          info.aliases.set(methodKey(text), { trait: trait && scope.namespace.classNamed(trait.text), key });
        else info.excluded.add(`${scope.namespace.classNamed(text).toLowerCase()}::${key}`);
    }
  }

  private add(name: Node | undefined, described: Partial<Member>, isMethod = false): void {
    if (!name) return;
    const key = isMethod ? methodKey(name.text) : name.text;
    const member = { ...this.member(name.text, isMethod), ...described };
    if (!this.info.members.has(key)) this.info.members.set(key, member);
    this.places.set(name.start, member);
  }

  private member(name: string, isMethod: boolean): Member {
    return { name, symbol: `${this.info.symbol}${name}${isMethod ? '()' : ''}.`, parameters: [] };
  }
}

function callableOf(
  node: Node,
  name: string,
  symbol: string,
  outer: TypeScope,
): { member: Member; stored: Map<string, Type[]> } {
  const { scope, ...signature } = signatureOf(node, outer);
  const { result, stored } = impliedBy(node, signature.parameters, scope);
  const implied = signature.native || signature.doc ? undefined : result;
  return { member: { name, symbol, ...signature, implied }, stored };
}

function modifiersOf(node: Node): Pick<Member, 'isStatic' | 'isPrivate'> {
  return { isStatic: has(node, 'static'), isPrivate: has(node, 'private') };
}

function implicitParents(node: Node, kind: ClassKind): { fqn: string; link: 'implements' }[] {
  const isBacked = node.ofType('primitive_type').length > 0;
  return kind === 'Enum' ? [{ fqn: isBacked ? 'BackedEnum' : 'UnitEnum', link: 'implements' }] : [];
}

function numberOf(text: string): string {
  return Buffer.from(digest(text))
    .reduce((sum, byte) => (sum * 131 + byte) % 9_999_999_999_971, 0)
    .toString();
}
