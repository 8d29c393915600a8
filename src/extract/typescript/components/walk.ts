import * as ts from 'typescript/ast';
import type { NodeId } from '../../../core/graph/model.ts';
import type { FileContext } from '../context.ts';
import type { Sink } from '../expressions.ts';
import { isOnlyAliases } from '../incremental/statements.ts';
import { indexOf, isAssignment, isLiteralKey, nameText, referringName } from '../syntax.ts';
import { FileWalk } from '../walk.ts';
import type { Origin } from './origin.ts';
import { isScaffolding, writtenIn } from './scaffolding.ts';

const K = ts.SyntaxKind;
const NAMING = new Set([K.Identifier, K.PropertyAccessExpression, K.ElementAccessExpression]);

/** Walks the script that was generated for a component, and passes through its scaffolding to what the author wrote. */
export class ComponentWalk extends FileWalk {
  constructor(
    context: FileContext,
    private readonly origin: Origin,
  ) {
    super(context);
  }

  override visit(node: ts.Node | undefined, sink?: Sink): void {
    const { origin } = this;
    if (!node || !origin.hasWritten(node)) return;
    const { file, component = file, scopes } = this.context.outline;
    // What is outside every declaration runs when the component is used.
    if (ts.isSourceFile(node.parent)) this.owner = isOnlyAliases(node as ts.Statement) ? file : component;
    const isScaffold = isScaffolding(node, origin) && !scopes.has(indexOf(node));
    const tag = !isScaffold && NAMING.has(node.kind) && origin.tagAt(node);
    // Svelte's `$count` runs the store `count`.
    if (ts.isIdentifier(node) && node.text.startsWith('$')) this.context.effects.valueNames.add(node.text.slice(1));
    if (ts.isCallExpression(node) && !isScaffold) this.recordEmit(node);
    if (tag === 'opening') this.expressions.invoke(node, node, [], sink, 'tag');
    else if (tag) return;
    else if (!isScaffold) super.visit(node, sink);
    else if (isAssignment(node)) this.store(node.left, this.valueOf(node.right));
    else node.forEachChild((child) => this.visit(child, ts.isTypeNode(child) ? undefined : sink));
  }

  override valueOf(node: ts.Node): NodeId | undefined {
    return this.origin.hasWritten(node) ? super.valueOf(writtenIn(node, this.origin)) : undefined;
  }

  /** `emit('picked')` uses the event that the component declares. */
  private recordEmit({ expression, arguments: [event] }: ts.CallExpression): void {
    const { context } = this;
    const callee = event && isLiteralKey(event) && referringName(context.unwrap(expression));
    if (!callee || !/^\$?emits?$/.test(nameText(callee))) return;
    const nodes = context.outline.nodes.filter(({ detail, name }) => detail === 'event' && name === nameText(event));
    context.use(this.owner, { nodes }, event, 'read');
  }

  protected override store(place: ts.Node, value: NodeId | undefined, fallback?: ts.Node): void {
    const written = writtenIn(place, this.origin);
    if (isScaffolding(written, this.origin)) this.visit(written);
    else super.store(written, value, fallback);
  }
}
