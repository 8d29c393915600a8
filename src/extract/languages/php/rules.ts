import type { GraphNode } from '../../../core/graph/model.ts';
import { isParenthesized } from '../layout.ts';
import { DEFAULT_RULES, type Rules, wordsBefore } from '../rules.ts';
import { phpIndirection } from './indirection.ts';

const NO_TYPE = /^(public|protected|private|static|readonly|var|@.*)$/;

export const phpRules: Rules = {
  ...DEFAULT_RULES,
  testName: /[a-z0-9]Tests?\.php$/,
  runnableTest: /(Test|Cest|Spec)\.php$/,
  indirection: phpIndirection,
  layout: {
    hasLastCommas: true,
    // Doctrine's annotations, and PHPUnit's, are read when the code runs.
    directive: /^\/\*\*[\s\S]*@([A-Z]|(dataProvider|depends|test|before\w*|after\w*)\b)/,
    isGrouping: isParenthesized,
    // A route is tried before the next.
    isMovable: ({ kind }, code) => kind === 'Method' && !code.startsWith('#['),
  },
  imports: /^(?:use [^;]{0,2000}|namespace [\w\\]+)/gm,
  ignoresCase: true,
  dispatchesStaticCall: bindsLate,
  restParameter: /\.\.\.\s*\$/,
  modifiers,
  signature: (declaration) => /\bfunction (.*)/.exec(withoutAttributes(declaration))?.[1],
  propertyType: (property, named) => named ?? typeBeforeName(property),
  self: '$this',
  parent: 'parent',
  implicitReceiver,
  member: (holder, name, isStatic) =>
    isStatic || holder === 'parent' ? `${holder}::${name}` : `${holder}->${name.replace(/^\$/, '')}`,
  propertyName: (accessed) => accessed.replace(/^\$?/, '$$'),
  construction: (type) => `(new ${type}())`,
  namesConstructedClass: false,
  namesOperators: false,
};

/** `static::` binds late. It is as long as `parent::`, which names no method of the caller's own class. */
function bindsLate(call: GraphNode, callee: GraphNode): boolean {
  if (call.detail !== 'method_static' || leadOf(call) !== 'static::'.length) return false;
  if (isInClassOf(callee, call)) return true;
  return modifiers(callee).includes('static') && !call.fqn.includes(`::${callee.name}()@`);
}

function implicitReceiver(
  call: GraphNode,
  callee: GraphNode | undefined,
): { text: string; isSelf: boolean } | undefined {
  if (call.detail === 'method_static') {
    // A call of the parent's instance method is written as a static one is.
    const isOfInstance =
      call.name === '__construct' || (callee?.signature !== undefined && !modifiers(callee).includes('static'));
    return isOfInstance ? { text: callee && isInClassOf(callee, call) ? 'self' : 'parent', isSelf: true } : undefined;
  }
  // scip-php gives no receiver for `$this`, nor for a variable that it does not track.
  const lead = call.detail === 'access_static' ? undefined : leadOf(call);
  const mayBeOnThis = lead === undefined || lead === '$this->'.length || lead === '$this?->'.length;
  return mayBeOnThis ? undefined : { text: '?', isSelf: false };
}

/** How much text stands before the name in a Call. Unknown over several lines, or if only one end is recorded. */
function leadOf({ range, span }: GraphNode): number | undefined {
  return range && span && range[0] === span[0] && range[1] > span[1] ? range[1] - span[1] : undefined;
}

function isInClassOf(member: GraphNode, call: GraphNode): boolean {
  return call.fqn.startsWith(member.fqn.replace(/[^:]*$/, ''));
}

function modifiers({ signature = '', name }: GraphNode): string[] {
  return wordsBefore(name, withoutAttributes(signature));
}

function typeBeforeName(property: GraphNode): string | undefined {
  const last = modifiers(property).at(-1);
  return last === undefined || NO_TYPE.test(last) ? undefined : last.replace(/[\w\\]*\\/g, '');
}

/** The arguments of an attribute, such as `#[Route(['GET'])]`, may hold brackets of their own. */
function withoutAttributes(text: string): string {
  let kept = '';
  let depth = 0;
  for (const [token] of text.matchAll(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|#\[|\]\s*|./gs)) {
    if (token === '#[' || (depth > 0 && token === '[')) depth++;
    else if (depth === 0) kept += token;
    else if (token.startsWith(']')) depth--;
  }
  return kept;
}
