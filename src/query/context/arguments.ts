import type { GraphNode } from '../../core/graph/model.ts';
import { isPropertyAccess, isRestParameter } from '../flow/calls.ts';
import { textOf } from './chain.ts';
import type { Call, Explorer } from './explorer.ts';

/** One argument of a call. */
export interface Passing {
  position: number;
  text: string;
  value?: GraphNode;
  /** Those of the parameter that it fills. */
  name?: string;
  fqn?: string;
  /** The names of the value's classes. */
  type?: string;
  /** The call whose result it is. */
  producer?: Call;
}

/** What a call passes, with where each value comes from. */
export async function tracedPassings(graph: Explorer, call: Call): Promise<Passing[]> {
  const [passings, traces] = await Promise.all([
    passingsOf(graph, call),
    Promise.all(
      [...call.passed].map(async ([position, value]) => {
        const [type, producer] = await Promise.all([typeNameOf(graph, value), graph.producerOf(value)]);
        return [position, { type, producer }] as const;
      }),
    ),
  ]);
  const traced = new Map(traces);
  return passings.map((passing) => ({ ...passing, ...traced.get(passing.position) }));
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

export async function passingsOf(graph: Explorer, { node, callees: [callee], passed }: Call): Promise<Passing[]> {
  const texts = node.arguments ?? [];
  const positions = [...new Set([...texts.keys(), ...passed.keys()])].filter((at) => texts[at] || passed.has(at));
  if (positions.length === 0) return [];
  const stored = isPropertyAccess(node) ? passed.get(0) : undefined;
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

/** The Argument that a position fills. A rest parameter takes all that are left. */
function parameterAt(parameters: readonly GraphNode[], position: number): GraphNode | undefined {
  const last = parameters.at(-1);
  const isOfRest = last && isRestParameter(last) && position > (last.position ?? 0);
  return isOfRest ? last : parameters.find((parameter) => parameter.position === position);
}
