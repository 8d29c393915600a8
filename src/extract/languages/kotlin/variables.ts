import { remembered } from '../../../core/collections.ts';
import type { Node, Tree } from '../tree.ts';
import { isLocal, parametersOf, unquoted } from './declarations.ts';

const FUNCTION = /^(function_declaration|anonymous_function|secondary_constructor|lambda_literal|setter)$/;
/** The members of one of these may hide the variables around it. */
const CLASS_BODY = /class_body$/;

/** The parameters and local variables of a file. A parse that lost its way has none, since their scopes are in doubt. */
export class Variables {
  /** For each node, the offset from which each name is a variable in it. */
  private readonly scopes = new Map<Node, Map<string, number>>();
  private readonly declared = new Set<number>();

  constructor(tree: Tree) {
    if (tree.errorAt === undefined)
      tree.root.each((node) => {
        this.read(node);
        return true;
      });
  }

  declares(offset: number): boolean {
    return this.declared.has(offset);
  }

  has(name: string, at: Node): boolean {
    for (let outer = at.parent; outer && !CLASS_BODY.test(outer.type); outer = outer.parent)
      if ((this.scopes.get(outer)?.get(name) ?? Number.POSITIVE_INFINITY) <= at.start) return true;
    return false;
  }

  private read(node: Node): void {
    const { type, parent, children } = node;
    const variables = (): Node[] => node.ofType('variable_declaration', 'multi_variable_declaration');
    if (FUNCTION.test(type)) for (const { node: own, name } of parametersOf(node)) this.add(name, node, own.end);
    else if (type === 'class_parameter' || type === 'type_parameter') this.add(node.ofType('identifier')[0]);
    else if (type === 'catch_block') this.add(node.ofType('identifier')[0], node, node.start);
    else if (type === 'for_statement') for (const each of variables()) this.add(each, node, children.at(-1)?.start);
    else if (type === 'when_subject' || (type === 'property_declaration' && isLocal(node)))
      for (const each of variables()) this.add(each, parent, node.end);
  }

  /** Takes a name, or a pattern of several. */
  private add(pattern: Node | undefined, scope?: Node, from = 0): void {
    if (pattern?.type !== 'identifier') {
      for (const each of pattern?.ofType('identifier', 'variable_declaration') ?? []) this.add(each, scope, from);
      return;
    }
    this.declared.add(pattern.start);
    if (scope)
      remembered(
        remembered(this.scopes, scope, () => new Map()),
        unquoted(pattern),
        () => from,
      );
  }
}
