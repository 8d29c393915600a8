import type { GraphNode } from '../../core/graph/model.ts';
import { lineOf } from '../symbols.ts';
import { textOf, variableKind } from './chain.ts';
import type { Call, Explorer } from './explorer.ts';
import type { PassedArgument, SourceStep } from './shapes.ts';
import { isAccess, shortFqn } from './spelling.ts';

interface Passing {
  position: number;
  text: string;
  value?: GraphNode;
  name?: string;
  fqn?: string;
}

/** What a call passes, with where each value comes from. */
export async function argumentsOf(graph: Explorer, call: Call): Promise<PassedArgument[] | undefined> {
  const [passings, traces] = await Promise.all([
    passingsOf(graph, call),
    Promise.all([...call.passed].map(async ([position, value]) => [position, await trace(graph, value)] as const)),
  ]);
  const traced = new Map(traces);
  const list = passings.map(
    ({ position, text, value, name, fqn }): PassedArgument => ({
      position,
      param_name: name ?? null,
      value_expr: text,
      value_source: value?.detail ?? null,
      param_fqn: fqn,
      ...traced.get(position),
    }),
  );
  return list.length > 0 ? list : undefined;
}

/** The short form: each parameter with the text that fills it. */
export async function argsOf(
  graph: Explorer,
  call: Call,
  only?: ReadonlySet<number>,
): Promise<Record<string, string> | undefined> {
  const args = new Map<string, string>();
  for (const { position, text, name, fqn } of await passingsOf(graph, call)) {
    if (only && !only.has(position)) continue;
    const key = fqn ? shortFqn(fqn) : (name ?? `#${position}`);
    args.set(key, args.has(key) ? `${args.get(key)}, ${text}` : text);
  }
  return args.size > 0 ? Object.fromEntries(args) : undefined;
}

/** The Argument that a position fills. A rest parameter takes all that are left. */
export function parameterAt(parameters: readonly GraphNode[], position: number): GraphNode | undefined {
  const last = parameters.at(-1);
  const isRest = last?.detail === 'rest' || /\.\.\.\s*\$/.test(last?.signature ?? '');
  return (
    parameters.find((parameter) => parameter.position === position) ??
    (isRest && position > (last?.position ?? 0) ? last : undefined)
  );
}

/** Whether a Property is declared among the parameters of this constructor. */
export function isPromotedBy(property: GraphNode, { detail, span }: GraphNode, parameter: GraphNode): boolean {
  if (detail !== 'constructor' || property.kind !== 'Property' || property.name !== parameter.name) return false;
  const [line = 0, column = 0] = property.range ?? [];
  if (line !== parameter.range?.[0]) return false;
  return !span || ((line > span[0] || column >= span[1]) && (line < span[2] || column < span[3]));
}

/** The names of a Value's classes. */
export async function typeNameOf(graph: Explorer, value: GraphNode): Promise<string | undefined> {
  return (await graph.from(value, 'type_of')).map(({ name }) => name).join('|') || undefined;
}

async function passingsOf(graph: Explorer, { node, callees: [callee], passed }: Call): Promise<Passing[]> {
  const texts = node.arguments ?? [];
  const positions = [...new Set([...texts.keys(), ...passed.keys()])].filter((at) => texts[at] || passed.has(at));
  if (positions.length === 0) return [];
  const stored = isAccess(node) ? passed.get(0) : undefined;
  const [storedText, parameters, siblings] = await Promise.all([
    stored && textOf(graph, stored),
    callee ? graph.argumentsOf(callee) : [],
    callee?.detail === 'constructor' ? graph.parentOf(callee).then((type) => (type ? graph.membersOf(type) : [])) : [],
  ]);
  return positions
    .sort((a, b) => a - b)
    .map((position) => {
      const value = passed.get(position);
      const parameter = parameterAt(parameters, position);
      const name = parameter?.name ?? (node.parameters?.[position] || undefined);
      // A promoted parameter goes by the name of its Property.
      const property = callee && parameter && siblings.find((member) => isPromotedBy(member, callee, parameter));
      const fqn = (property ?? parameter)?.fqn ?? (callee && name ? `${callee.fqn}.${name}` : undefined);
      return { position, text: texts[position] || (storedText ?? value?.name ?? '?'), value, name, fqn };
    });
}

async function trace(graph: Explorer, value: GraphNode): Promise<Partial<PassedArgument>> {
  const [type, producer] = await Promise.all([typeNameOf(graph, value), graph.producerOf(value)]);
  const step = producer && sourceStep(producer);
  return {
    value_type: type,
    value_ref_symbol: variableKind(value) && value.fqn,
    source_chain: step && [step],
  };
}

function sourceStep({ node, callees: [callee], receiver }: Call): SourceStep | undefined {
  if (!callee) return undefined;
  const step = { fqn: callee.fqn, kind: callee.kind, reference_type: node.detail };
  if (!receiver) return step;
  const { fqn, file } = receiver;
  return { ...step, on: fqn, on_kind: variableKind(receiver), on_file: file, on_line: lineOf(receiver) };
}
