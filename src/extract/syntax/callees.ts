import type { Identity, NodeId } from '../../core/graph/model.ts';
import type { CallForm } from '../languages/syntax.ts';
import type { Node } from '../languages/tree.ts';
import { isClassLike } from '../scip/kinds.ts';
import type { Meaning } from './names.ts';
import { SELF } from './values.ts';
import type { FileWalk } from './walk.ts';

/** What stands before the dot: a value, or else something that is none. */
export interface Holder {
  receiver?: NodeId;
  style?: 'namespace' | '_static' | '_super';
  /** Whether it names a module that is not in this file. */
  isForeign?: boolean;
}

/** What a call names. */
export interface Callee {
  name?: Node;
  holder: Holder;
  hasHolder: boolean;
  meaning: Pick<Meaning, 'targets' | 'isUnknown'>;
  /** Whether it is a constructor of the class around it, or of that one's parent. */
  isOwn: boolean;
}

/** Tells what a call or an access is made on, and what it names. */
export class Callees {
  constructor(private readonly walk: FileWalk) {}

  /** Visits what stands before a call's operands. */
  calleeOf(form: CallForm): Callee {
    const { walk } = this;
    const callee = this.withoutTypeArguments(form.callee);
    const head = walk.source.formOf(callee);
    const member = head?.is === 'member' ? head : undefined;
    const isOwn = head?.is === 'this' || head?.is === 'super';
    const name = member?.name ?? (isOwn || head?.is === 'name' ? callee : undefined);
    const holderNode = member?.holder ?? form.holder;
    const plain = {
      name,
      holder: {},
      hasHolder: holderNode !== undefined,
      meaning: { targets: [], isUnknown: false },
      isOwn,
    };
    if (!name) return { ...plain, holder: { receiver: walk.valueOf(callee) } };

    const holder = this.holderOf(holderNode, member?.isPath ?? form.isPath);
    const meaning = walk.meaningOf(name, holder.isForeign);
    // A declaration that is a construction too, as an enum's case can be, makes the type that holds it.
    const author = walk.outline.byName.get(name.start)?.parent;
    if (author)
      return {
        ...plain,
        meaning: meaning.targets.length > 0 ? meaning : { targets: [author.node], isUnknown: false },
        isOwn: true,
      };
    const variable = holderNode || form.style === 'constructor' ? undefined : walk.variableOf(name, meaning);
    if (variable === SELF) return { ...plain, meaning: { targets: this.calledAsSelf(), isUnknown: false } };
    if (variable) {
      walk.valuesAt.set(name, variable);
      return { ...plain, holder: { receiver: variable }, meaning: walk.names.besidesVariable(meaning) };
    }
    // In a file that the indexer left out, a bare name that is no variable is one of its folder's declarations.
    const isLeftOut =
      meaning.isUnknown && !holderNode && !walk.source.isIndexed && walk.source.syntax.twins === 'folder';
    const sibling = isLeftOut ? walk.project.aliases.named(walk.outline.prefix + name.text) : undefined;
    return { ...plain, holder, meaning: sibling ? { targets: [sibling], isUnknown: false } : meaning };
  }

  /** Only the index tells `Box[int](…)` from `handlers[key](…)`. */
  private withoutTypeArguments(callee: Node): Node {
    const { walk } = this;
    const form = walk.source.formOf(callee);
    if (form?.is !== 'item') return callee;
    const isGeneric = ({ kind }: Identity): boolean => kind === 'Function' || kind === 'Class';
    if (!this.peekAt(form.holder)?.targets.some(isGeneric)) return callee;
    for (const child of callee.children) if (child !== form.holder) walk.visitType(child);
    return form.holder;
  }

  /** In a method that is given its class in place of an object, that is what is called. */
  private calledAsSelf(): Identity[] {
    const { project, owner } = this.walk;
    let method = project.declarationOf(owner);
    while (method && method.node.kind !== 'Method') method = method.parent;
    return method?.parent && !method.takesSelf ? [method.parent.node] : [];
  }

  /** What the last name of an expression means, before its role is known. */
  private peekAt(node: Node): Meaning | undefined {
    const form = this.walk.source.formOf(node);
    // In Go, `(*Disk).Save` names a method through its type.
    const inner =
      form?.is === 'through' && form.values.length === 1 && node.children.length <= 2 ? form.values[0] : undefined;
    if (inner) return this.peekAt(inner);
    const name = form?.is === 'member' ? form.name : node.children.length === 0 ? node : undefined;
    return name && this.walk.names.meaningOf(name, { isTentative: true });
  }

  /** Visits what stands before the dot. */
  holderOf(node: Node | undefined, isPath = false): Holder {
    if (!node) return {};
    const { walk } = this;
    const form = walk.source.formOf(node);
    if (form?.is === 'super') return { style: '_super' };
    const { targets = [], isNamespace = false } = (isPath || form?.is !== 'this' ? this.peekAt(node) : undefined) ?? {};
    const isInline = targets.some((target) => walk.project.declarationOf(target)?.node.detail === 'namespace');
    const isType = walk.isType(node) || (targets.length > 0 && targets.every(({ kind }) => isClassLike(kind)));
    if (!isNamespace && !isInline && !isType && !isPath) return { receiver: walk.valueOf(node) };
    walk.visitType(node, 'qualifier');
    if (!isNamespace && !isInline) return { style: '_static' };
    return { style: 'namespace', isForeign: form?.is === 'name' && !isInline };
  }
}
