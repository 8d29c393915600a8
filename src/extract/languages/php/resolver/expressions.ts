import type { Node } from '../../tree.ts';
import { namespaceAt } from '../namespaces.ts';
import { classKindOf, contentOf, isKeyword, isName, lastName } from '../nodes.ts';
import type { Body } from './body.ts';
import { typeOfMatch, typeOfTernary } from './choices.ts';
import { Flow } from './flow.ts';
import type { Lookup } from './members.ts';
import { type Member, methodKey } from './model.ts';
import { referencedBy, setsAnyVariable } from './references.ts';
import {
  ANY_ARRAY,
  arrayOf,
  callableOf,
  classOf,
  NEVER,
  NULL,
  objectOf,
  orUnknown,
  SCALAR,
  STRING,
  type Type,
  UNKNOWN,
  union,
} from './types.ts';
import { keyIn, placeOf } from './variables.ts';

const LITERALS: Record<string, Type> = {
  null: NULL,
  integer: SCALAR,
  float: SCALAR,
  boolean: SCALAR,
  string: STRING,
  nowdoc: STRING,
};

/** Works out the types of expressions, and records what the names in them stand for. */
export class Expressions {
  private readonly types = new Map<Node, Type>();

  constructor(private readonly body: Body) {}

  of(node: Node): Type {
    const { flow } = this.body;
    const own = this.evaluate(node);
    for (const each of referencedBy(node)) this.body.variables.alias(each);
    if (setsAnyVariable(node)) this.body.variables.doubtAll();
    const place =
      flow.hasFacts &&
      node.type !== 'variable_name' &&
      node.type !== 'assignment_expression' &&
      node.type !== 'parenthesized_expression'
        ? placeOf(node)
        : undefined;
    const type = (place === undefined ? undefined : flow.get(place)) ?? own;
    this.types.set(node, type);
    return type;
  }

  all(nodes: readonly Node[]): Type[] {
    return nodes.map((node) => this.of(node));
  }

  /** What `of` last gave for a node. */
  lastTypeOf(node: Node): Type | undefined {
    return this.types.get(node);
  }

  /** An object of the class that stands after `new` or `instanceof`, before `::`, or in a type. */
  className(node: Node, refersToSelf = true): Type {
    const { home, tools, file } = this.body;
    if (!isName(node) && node.type !== 'relative_scope')
      return union(
        this.of(node).map((atom) =>
          atom.is === 'class'
            ? atom.of
            : atom.is === 'null'
              ? NEVER
              : atom.is === 'object' || atom.is === 'all' || atom.is === 'template'
                ? [atom]
                : UNKNOWN,
        ),
      );
    const word = node.text.toLowerCase();
    const isRelative = word === 'self' || word === 'static' || word === 'parent';
    const [own] =
      word === 'parent'
        ? (home?.info.parents ?? []).flatMap(({ link, type }) => (link === 'extends' ? type : []))
        : (home?.self ?? []);
    const [atom] = isRelative ? [own] : objectOf(namespaceAt(node).classNamed(node.text));
    const info = atom?.is === 'object' ? tools.codebase.classNamed(atom.name) : undefined;
    if (info && (refersToSelf || !isRelative)) file.occurrences.refer(lastName(node), [info.symbol]);
    return atom ? [atom] : UNKNOWN;
  }

  /** Records the members that a name stands for. */
  refer(name: Node, { found, isUnsure }: Lookup, others: readonly Member[] = []): void {
    const symbols = [...found.map(({ member }) => member), ...others].map(({ symbol }) => symbol);
    this.body.file.occurrences.refer(name, symbols, isUnsure);
  }

  private evaluate(node: Node): Type {
    const { body } = this;
    const { type, children } = node;
    const [first, second] = children;
    switch (type) {
      case 'variable_name':
        return body.variables.read(node);
      case 'name':
      case 'qualified_name':
      case 'relative_name':
        return isName(node) ? this.constant(node) : this.all(children) && UNKNOWN;
      case 'named_type':
        return first ? this.className(first) : UNKNOWN;
      case 'member_access_expression':
      case 'nullsafe_member_access_expression':
        return first
          ? this.member(this.of(first), second, second?.type === 'name' ? `$${second.text}` : undefined)
          : UNKNOWN;
      case 'scoped_property_access_expression':
        return first
          ? this.member(
              this.className(first, false),
              second,
              second?.type === 'variable_name' ? second.text : undefined,
            )
          : UNKNOWN;
      case 'class_constant_access_expression':
        return first && second ? this.classConstant(first, second) : UNKNOWN;
      case 'subscript_expression': {
        const [holder = UNKNOWN] = this.all(
          /string|heredoc/.test(node.parent?.type ?? '') && isName(second) ? children.slice(0, 1) : children,
        );
        return body.tools.relations.itemOf(holder, keyIn(second));
      }
      case 'function_call_expression':
        return body.calls.function(node);
      case 'member_call_expression':
      case 'nullsafe_member_call_expression':
      case 'scoped_call_expression':
        return body.calls.method(node);
      case 'object_creation_expression':
      case 'attribute':
        return body.calls.construction(node);
      case 'anonymous_function':
      case 'arrow_function':
        return body.closure(node);
      case 'assignment_expression':
      case 'reference_assignment_expression':
      case 'augmented_assignment_expression':
        return this.assignment(node);
      case 'binary_expression':
        return body.conditions.typeOf(node);
      case 'conditional_expression':
        return typeOfTernary(body, node);
      case 'match_expression':
        return typeOfMatch(body, node);
      case 'array_creation_expression':
        return this.array(node);
      case 'parenthesized_expression':
      case 'error_suppression_expression':
      case 'clone_expression':
      case 'sequence_expression':
      case 'by_ref':
        return this.all(children).at(-1) ?? UNKNOWN;
      case 'cast_expression':
        return this.cast(first?.text.toLowerCase() ?? '', second ? this.of(second) : UNKNOWN);
      case 'yield_expression': {
        const given = this.all(first?.type === 'array_element_initializer' ? first.children : children).at(-1) ?? NULL;
        body.yielded.push(
          first?.type === 'array_element_initializer' ? given : body.tools.relations.itemsOf(given).value,
        );
        return UNKNOWN;
      }
      case 'throw_expression':
        this.all(children);
        body.flow = body.flow.ended();
        return NEVER;
      case 'dynamic_variable_name':
        this.all(children.filter((child) => !isName(child)));
        return UNKNOWN;
      case 'namespace_name':
        return UNKNOWN;
      case 'function_definition':
      case 'compound_statement':
        body.statements.all([node]);
        return UNKNOWN;
      default:
        if (Object.hasOwn(LITERALS, type)) return LITERALS[type] as Type;
        if (classKindOf(node)) body.file.class(node);
        else this.all(children);
        return /string|heredoc/.test(type) ? STRING : /^(unary_op|update)_/.test(type) ? SCALAR : UNKNOWN;
    }
  }

  private constant(name: Node): Type {
    const { body } = this;
    if (/^(die|exit)$/i.test(name.text)) body.flow = body.flow.ended();
    if (name.text === '__CLASS__' && body.home) return classOf(body.home.self);
    if (isKeyword(name)) return STRING;
    const found = body.tools.codebase.named('const', namespaceAt(name).candidates('const', name.text)) as
      | Member
      | undefined;
    if (found) body.file.occurrences.refer(lastName(name), [found.symbol]);
    return found?.implied ?? UNKNOWN;
  }

  private classConstant(holder: Node, name: Node): Type {
    const { codebase, members } = this.body.tools;
    if (name.text.toLowerCase() === 'class') return classOf(this.className(holder));
    const type = this.className(holder, false);
    if (!isName(name)) return this.member(type, name, undefined);
    const isLate = !isName(holder) && !/^(self|parent)$/i.test(holder.text);
    const classes = isLate
      ? type.flatMap((atom) => (atom.is === 'object' && codebase.classNamed(atom.name)) || [])
      : [];
    return this.member(
      type,
      name,
      name.text,
      classes.flatMap((info) => members.redeclared(info, name.text)),
    );
  }

  /** Without a key, its name is computed. */
  private member(holder: Type, name: Node | undefined, key: string | undefined, others: readonly Member[] = []): Type {
    const { home, tools } = this.body;
    if (!name || key === undefined) return (name && this.of(name) && UNKNOWN) ?? UNKNOWN;
    const lookup = tools.members.on(holder, { key, from: home?.info });
    this.refer(name, lookup, others);
    const types = [
      ...lookup.found.map(({ typed, bindings }) => tools.relations.declared(typed, bindings, false)),
      ...others.map((other) => tools.relations.declared(other, new Map())),
    ];
    return orUnknown(union([...types, lookup.isUnsure ? UNKNOWN : NEVER]));
  }

  private assignment(node: Node): Type {
    const { body } = this;
    const [left, right, operator] = [node.get('left'), node.get('right'), node.get('operator')?.text];
    if (!left || !right) return this.all(node.children) && UNKNOWN;
    const { hints } = body.variables;
    const old = operator ? this.of(left) : NEVER;
    const before = body.flow;
    let type = this.of(right);
    if (operator === '??=') body.flow = Flow.join([before, body.flow]);
    if (operator === '??=' || operator === '+=') {
      const isUnset = left.type === 'variable_name' && !before.get(left.text) && !before.isOpen;
      type = union([isUnset ? NEVER : old.filter(({ is }) => is !== 'null'), type]);
    } else if (operator) type = operator === '.=' ? STRING : SCALAR;
    body.variables.hints = hints;
    body.variables.assign(left, type);
    return (left.type === 'variable_name' && body.flow.get(left.text)) || type;
  }

  private array({ children: elements }: Node): Type {
    const { relations } = this.body.tools;
    const fields = new Map<string, Type>();
    const values = elements.map(({ children }, position) => {
      const [key, value = key] = children.length > 1 ? children : [undefined, children[0]];
      if (key) this.of(key);
      if (value?.type === 'variadic_unpacking') return relations.itemsOf(this.all(value.children)[0] ?? UNKNOWN).value;
      const type = value ? this.of(value) : NEVER;
      const name = key ? keyIn(key) : fields.has(`${position - 1}`) || position === 0 ? `${position}` : undefined;
      if (name !== undefined) fields.set(name, type);
      return type;
    });
    const callable =
      elements.length === 2 &&
      fields.has('0') &&
      fields.has('1') &&
      this.callableIn(values[0] as Type, elements[1] as Node);
    return union([
      arrayOf(union(values), SCALAR, fields.size === elements.length ? fields : undefined),
      callable || NEVER,
    ]);
  }

  /** `[$this, 'save']` and `[Order::class, 'parse']`, if the class has such a method. */
  private callableIn(holder: Type, element: Node): Type | undefined {
    const { home, tools } = this.body;
    const name = contentOf(element.children[0]);
    const lookup = name && tools.members.on(holder, { key: methodKey(name.text), from: home?.info });
    if (name && lookup) this.refer(name, lookup);
    if (!lookup?.found.length) return undefined;
    return callableOf(union(lookup.found.map(({ typed, bindings }) => tools.relations.declared(typed, bindings))));
  }

  private cast(to: string, type: Type): Type {
    if (to !== 'array') return to === 'object' ? UNKNOWN : to === 'string' ? STRING : SCALAR;
    return union(
      type.map((atom) =>
        atom.is === 'array' ? [atom] : /^(null|string|scalar|class)$/.test(atom.is) ? arrayOf([atom]) : ANY_ARRAY,
      ),
    );
  }
}
