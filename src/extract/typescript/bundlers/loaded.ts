import * as ts from 'typescript/ast';
import { dottedPath, isCallable, isFunctionValue, nameText, takenKey, unwrap } from '../syntax.ts';
import { resultsIn } from './declarations.ts';
import type { Pattern, Wrapper } from './patterns.ts';

/** The methods of a list whose callback is given each item first, and those that give the same items back. */
const VISITS = /^(forEach|map|flatMap|filter|find|findLast|some|every)$/;
const KEEPS = /^(filter|sort|toSorted|reverse|toReversed|slice)$/;
const MAX_STEPS = 200;

/** A value that holds the modules of a pattern. With no wrappers, it is one of them. A promise counts as what it gives. */
export interface Loaded {
  pattern: Pattern;
  wrappers: readonly Wrapper[];
}

/** Follows a value back through its file, to a pattern that loaded it. No type says which modules those are. */
export class LoadedValues {
  private steps = 0;

  constructor(
    private readonly patternAt: (call: ts.Node) => Pattern | undefined,
    /** The declaration of a name, if it is in the same file. */
    private readonly declarationOf: (name: ts.Node) => ts.Node | undefined,
  ) {}

  /** The pattern of which an expression or a declaration holds one module, or the export that it picks. */
  patternBehind(node: ts.Node): Pattern | undefined {
    this.steps = 0;
    const loaded = this.of(node);
    return loaded?.wrappers.length === 0 ? loaded.pattern : undefined;
  }

  private of(written: ts.Node | undefined): Loaded | undefined {
    if (!written || this.steps++ > MAX_STEPS) return undefined;
    const node = unwrap(written);
    if (ts.isAwaitExpression(node)) return this.of(node.expression);
    if (ts.isIdentifier(node)) return this.of(this.declarationOf(node));
    if (ts.isCallExpression(node)) return this.ofCall(node);
    if (isCallable(node)) return inside('loader', node.body && this.of(resultsIn(node.body)[0]));
    if (ts.isElementAccessExpression(node)) {
      const holder = this.of(node.expression);
      return (
        without(holder, 'table', 'list') ??
        (node.argumentExpression.getText() === '1' ? without(holder, 'pair') : undefined)
      );
    }
    if (ts.isVariableDeclaration(node)) {
      const loop = node.parent.parent;
      return ts.isForOfStatement(loop) ? without(this.of(loop.expression), 'list') : this.of(node.initializer);
    }
    if (ts.isBindingElement(node)) {
      const holder = this.of(node.parent.parent);
      if (takenKey(node) || node.dotDotDotToken) return undefined;
      return (
        without(holder, 'list') ??
        ((node.parent as ts.BindingPattern).elements[1] === node ? without(holder, 'pair') : undefined)
      );
    }
    return ts.isParameterDeclaration(node) ? this.ofParameter(node) : undefined;
  }

  private ofCall(call: ts.CallExpression): Loaded | undefined {
    const pattern = this.patternAt(call);
    if (pattern) return { pattern, wrappers: pattern.wrappers };
    const callee = unwrap(call.expression);
    const [first] = call.arguments;
    if (!ts.isPropertyAccessExpression(callee)) return without(this.of(callee), 'loader');
    const name = dottedPath(callee)?.join('.');
    if (name === 'Promise.all') return this.of(first);
    if (name === 'Object.values') return inside('list', without(this.of(first), 'table'));
    if (name === 'Object.entries') return inside('list', inside('pair', without(this.of(first), 'table')));
    const method = nameText(callee.name);
    if (method === 'map') return inside('list', without(this.of(first), 'loader'));
    if (method === 'find') return without(this.of(callee.expression), 'list');
    return KEEPS.test(method) ? inside('list', without(this.of(callee.expression), 'list')) : undefined;
  }

  private ofParameter(parameter: ts.ParameterDeclaration): Loaded | undefined {
    const { parent: callback } = parameter;
    const { parent: call } = callback;
    if (!isFunctionValue(callback) || !ts.isCallExpression(call) || call.arguments[0] !== callback) return undefined;
    if (!ts.isPropertyAccessExpression(call.expression)) return undefined;
    const [method, at] = [nameText(call.expression.name), callback.parameters.indexOf(parameter)];
    if (method === 'then') return at === 0 ? this.of(call.expression.expression) : undefined;
    const isItem = method === 'reduce' ? at === 1 : at === 0 && VISITS.test(method);
    return isItem ? without(this.of(call.expression.expression), 'list') : undefined;
  }
}

function inside(wrapper: Wrapper, loaded: Loaded | undefined): Loaded | undefined {
  return loaded && { ...loaded, wrappers: [wrapper, ...loaded.wrappers] };
}

/** What is in a value, if that is wrapped in one of these ways. */
function without(loaded: Loaded | undefined, ...wanted: Wrapper[]): Loaded | undefined {
  const [outer, ...wrappers] = loaded?.wrappers ?? [];
  return loaded && outer && wanted.includes(outer) ? { ...loaded, wrappers } : undefined;
}
