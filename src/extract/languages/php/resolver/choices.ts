import type { Node } from '../../tree.ts';
import type { Body } from './body.ts';
import { Flow } from './flow.ts';
import { type Type, UNKNOWN, union } from './types.ts';

/* The expressions that branch. Each arm is read in the flow that its condition leaves. */

export function typeOfTernary(body: Body, node: Node): Type {
  const [condition, first, second] = [node.get('condition'), node.get('body'), node.get('alternative')];
  if (!condition || !second) return body.expressions.all(node.children) && UNKNOWN;
  const tested = first ? undefined : body.expressions.of(condition).filter(({ is }) => is !== 'null');
  const [yes, no] = first ? body.conditions.test(condition) : [body.flow, body.flow];
  body.flow = yes;
  const [type, end] = [first ? body.expressions.of(first) : (tested as Type), body.flow];
  body.flow = no;
  const other = body.expressions.of(second);
  body.flow = Flow.join([end, body.flow]);
  return union([type, other]);
}

export function typeOfMatch(body: Body, node: Node): Type {
  body.expressions.all(node.all('condition'));
  const arms = node.get('body')?.children ?? [];
  const entries = arms.map((arm) =>
    arm.get('conditional_expressions')?.children.map((value) => {
      const [yes, no] = body.conditions.matches(node.get('condition'), value);
      body.flow = no;
      return yes;
    }),
  );
  const [unmatched, ends] = [body.flow, [] as Flow[]];
  const types = arms.flatMap((arm, at) => {
    body.flow = Flow.join(entries[at] ?? [unmatched]);
    const results = body.expressions.all(arm.all('return_expression'));
    ends.push(body.flow);
    return results;
  });
  body.flow = Flow.join([...ends, unmatched.ended()]);
  return union(types);
}
