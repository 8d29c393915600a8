import {
  type CallSyntax,
  type ClassSyntax,
  type Expression,
  type FunctionSyntax,
  NONE,
  type Operand,
  UNKNOWN,
} from '../../sketch/expression.ts';
import { asWritten, type Sketcher, type SketchRules } from '../../sketch/sketcher.ts';
import { words } from '../syntax.ts';
import type { Node } from '../tree.ts';
import { has, initializerOf, isLabel, lastName, parametersOf } from './nodes.ts';

/*
 * Nothing in a file says where a method or an attribute comes from, as most are extensions under implicit usings. So each is
 * sketched as a name of one module, `dotnet`, and what it is called on as an operand. The graph tells which are the project's own.
 */
export const DOTNET = 'dotnet';
export const RECEIVER = '(receiver)';
export const ASP_NET = 'Microsoft.AspNetCore';
export const HTTP_CLIENT = 'System.Net.Http';

const USING = /^\uFEFF?[ \t]*(?:global\s+)?using\s+(?:static\s+|\w+\s*=\s*)?(\w+(?:\.\w+)?)[\w.]*\s*;/gm;
/** What shows a package that the file need not import. */
const SIGNS: [string, RegExp][] = [
  [ASP_NET, /\.Map[A-Z]\w*[(<]|\bWebApplication\b|[[,]\s*(Http[A-Z]\w+|Route|ApiController)\b|\bclass \w+Controller\b/],
  [HTTP_CLIENT, /\.(Get|Post|Put|Patch|Delete)\w*Async(<[^()]*>)?\(|\bHttpRequestMessage\(/],
];
/** These set something on an endpoint or a group, and give that again. */
const CONFIGURES =
  /^(With|Require|Add|Allow|Has|Produces|Accepts|Disable|Exclude|Cache|MapToApiVersion|ReportApiVersions|IsApiVersionNeutral|Advertises)/;

const list = (node: Node, sketcher: Sketcher): Expression => sketcher.list(node.children);

export const csharpSketch: SketchRules = {
  packagesIn: (text) => [
    ...[...text.matchAll(USING)].map((match) => match[1] as string),
    ...SIGNS.flatMap(([name, sign]) => (sign.test(text) ? name : [])),
  ],
  blocks: words('block'),
  decoratorsOf: (node) => node.ofType('attribute_list').flatMap((each) => each.ofType('attribute')),
  nodes: {
    string_literal: stringOf,
    verbatim_string_literal: stringOf,
    raw_string_literal: stringOf,
    interpolated_string_expression: interpolatedOf,
    integer_literal: asWritten,
    null_literal: () => NONE,
    binary_expression: (node, sketcher) => sketcher.sum(node),
    initializer_expression: list,
    // The grammar gets this in place of `[a, b]`.
    tuple_expression: list,
    array_creation_expression: (node, sketcher) => sketcher.of(node.children.at(-1)),
    implicit_array_creation_expression: (node, sketcher) => sketcher.of(node.children.at(-1)),
    anonymous_object_creation_expression: anonymousOf,
    generic_name: (node, sketcher) => sketcher.of(lastName(node)),
    qualified_name: (node, sketcher) => sketcher.of(lastName(node)),
    primary_constructor_base_type: (node, sketcher) => sketcher.of(lastName(node)),
    invocation_expression: invocationOf,
    object_creation_expression: (node, sketcher) =>
      sketcher.step(
        callOf(
          lastName(node.get('type')) ?? node,
          operandsOf(node.get('arguments'), sketcher),
          node.get('initializer'),
          sketcher,
        ),
      ),
    attribute(node, sketcher) {
      const [name = node, [operands]] = [lastName(node.get('name')), node.ofType('attribute_argument_list')];
      return callOf(
        name,
        operandsOf(operands, sketcher),
        undefined,
        sketcher,
        name.text.replace(/(?<=.)Attribute$/, ''),
      );
    },
    class_declaration: classOf,
    struct_declaration: classOf,
    record_declaration: classOf,
    interface_declaration: classOf,
    declaration_list(node, sketcher) {
      for (const member of node.children) withReceiver(member, sketcher.of(member));
      return UNKNOWN;
    },
    field_declaration(node, sketcher) {
      for (const each of node.ofType('variable_declaration')[0]?.ofType('variable_declarator') ?? [])
        sketcher.bind(each.get('name') ?? each, sketcher.of(initializerOf(each)), node);
      return UNKNOWN;
    },
    foreach_statement: (node, sketcher) =>
      sketcher.loop(node.get('left'), node.get('right'), () => sketcher.all(node.all('body'))),
  },
};

function stringOf({ text }: Node): Expression {
  return { is: 'text', text: text.replace(/^@?"+|"+$/g, '') };
}

function interpolatedOf(node: Node, sketcher: Sketcher): Expression {
  const parts = node.ofType('string_content', 'interpolation').map((part): Expression => {
    const inner = part.children.find(({ type }) => type !== 'interpolation_brace');
    return part.type === 'interpolation'
      ? sketcher.of(inner)
      : { is: 'text', text: part.text.replace(/([{}])\1/g, '$1') };
  });
  return { is: 'joined', parts };
}

function anonymousOf(node: Node, sketcher: Sketcher): Expression {
  const named = node.children.filter(({ previous }) => previous?.type === 'identifier' && isLabel(previous));
  return sketcher.record(
    node,
    named.map((value) => ({ name: value.previous?.text, value: sketcher.of(value) })),
  );
}

function operandsOf(operands: Node | undefined, sketcher: Sketcher): Operand[] {
  return (operands?.children ?? []).map(({ children }) => {
    const [first, last] = [children[0], children.at(-1)];
    const isProperty = operands?.type === 'attribute_argument_list' && last?.type === 'assignment_expression';
    const [name, value] = isProperty
      ? [last.get('left'), last.get('right')]
      : [first === last ? undefined : first, last];
    return { name: name?.text, value: sketcher.of(value) };
  });
}

function callOf(
  name: Node,
  operands: Operand[],
  rest: Node | undefined,
  sketcher: Sketcher,
  text = name.text,
): CallSyntax {
  sketcher.of(rest);
  return sketcher.call({ is: 'import', path: `${DOTNET}.${text}`, at: name.start }, operands, name);
}

function invocationOf(node: Node, sketcher: Sketcher): Expression | undefined {
  const [called, operands] = [node.get('function'), node.get('arguments')];
  const name = lastName(called);
  if (called?.text === 'nameof') return asWritten(lastName(operands?.children[0]?.children[0]) ?? node);
  if (!name || called?.type !== 'member_access_expression') return undefined;
  const receiver = sketcher.of(called.get('expression'));
  const all = [...operandsOf(operands, sketcher), { name: RECEIVER, value: asBuilder(receiver, name) }];
  const call = sketcher.step(callOf(name, all, undefined, sketcher));
  return CONFIGURES.test(name.text) ? { is: 'choice', options: [call, receiver], isFallback: true } : call;
}

/** What routes are mapped on goes through `dotnet.builder`, whose rule may know more of it than its value tells. */
function asBuilder(value: Expression, method: Node): Expression {
  if (!/^Map[A-Z]/.test(method.text)) return value;
  const callee = { is: 'import', path: `${DOTNET}.builder`, at: -1 } as const;
  const known: Expression = { is: 'call', callee, operands: [{ name: RECEIVER, value }], at: method.start };
  return { is: 'choice', options: [known, value], isFallback: true };
}

/** A framework may find a class by its name or its parent, so each gets a decorator, `dotnet.class`, for a rule to go by. */
function classOf(node: Node, sketcher: Sketcher): Expression {
  const [name = node, members] = [node.get('name'), node.get('body')?.children ?? []];
  const bases = node.ofType('base_list')[0]?.children.filter(({ type }) => type !== 'argument_list') ?? [];
  const syntax = sketcher.class(node, name, bases, node.all('body')) as ClassSyntax;
  if (members.length + bases.length > 0)
    syntax.decorators.push({
      is: 'call',
      callee: { is: 'import', path: `${DOTNET}.class`, at: -1 },
      operands: [],
      at: name.start,
    });
  return syntax;
}

/** Has an extension method take what it is called on as the operand that calls give it. */
function withReceiver(member: Node, sketched: Expression): void {
  const [first] = parametersOf(member);
  if (sketched.is !== 'function' || !first?.name || !has(first.node, 'this')) return;
  const { parameters, body }: FunctionSyntax = sketched;
  const { text: name, start: at } = first.name;
  const type: Expression = { is: 'name', name: lastName(first.type)?.text ?? '', at: first.type?.start ?? at };
  sketched.self = undefined;
  parameters.push({ name: RECEIVER, at, type, decorators: [] });
  const given = { name, at, value: { is: 'name', name: RECEIVER, at } as const, from: at, until: Infinity, body };
  body.variables.set(name, [given, ...(body.variables.get(name) ?? [])]);
}
