import * as ts from 'typescript/ast';
import { type APIRequestGenerator, TypeFlags } from 'typescript/sync';
import { namesOfKey } from '../computed.ts';
import type { CheckedProgram } from '../program.ts';
import { isLiteralKey } from '../syntax.ts';

/** What a script must hold to have a computed key. */
export const COMPUTED_KEY = /\[\s*[^\s\]\d]/;

/** The names of the members that a script's computed keys could pick or declare. This asks far less than its extraction. */
export function pickedNames(program: CheckedProgram, name: string): Set<string> {
  const { checker } = program;
  const source = program.source(name);
  const brackets = [...source.text.matchAll(new RegExp(COMPUTED_KEY, 'g'))].map(({ index }) => index);
  const questions: APIRequestGenerator<readonly string[]>[] = [];
  function* picked(key: ts.Node, object?: ts.Node): APIRequestGenerator<readonly string[]> {
    const type = yield* checker.getTypeAtLocation.gen(key);
    const named = type.flags & TypeFlags.Number ? [] : yield* namesOfKey(type);
    if (named || !object) return named ?? [];
    const whole = yield* checker.getNonNullableType.gen(yield* checker.getTypeAtLocation.gen(object));
    if (whole.flags & (TypeFlags.Any | TypeFlags.StringLike) || (yield* checker.isArrayLikeType.gen(whole))) return [];
    return (yield* checker.getPropertiesOfType.gen(whole)).map((each) => each.name);
  }

  let next = 0;
  const visit = (node: ts.Node): void => {
    while ((brackets[next] ?? Infinity) < node.pos) next++;
    if ((brackets[next] ?? Infinity) >= node.end) return;
    if (ts.isComputedPropertyName(node)) questions.push(picked(node.expression));
    else if (ts.isElementAccessExpression(node) && !isLiteralKey(node.argumentExpression))
      questions.push(picked(node.argumentExpression, node.expression));
    node.forEachChild(visit);
  };
  visit(source);
  return new Set(program.batch(questions).flat());
}
