import { remembered } from '../../../core/collections.ts';
import type { GraphNode } from '../../../core/graph/model.ts';
import { ANY_TYPE, anyOf, Heirs } from '../outlined/heirs.ts';
import type { Lookups } from '../outlined/lookups.ts';
import {
  type NameUse,
  ownerOf,
  partsOf,
  readBefore,
  type Scopes,
  textAfter,
  textBefore,
} from '../outlined/outlining.ts';
import { isNamespace, isSingleton } from './outlining.ts';

/** Ruby or a framework mixes these in, with no code of the project's to say so. */
const EVERYWHERE =
  /^(|Object|BasicObject|Kernel|Module|Class|Comparable|Enumerable|Numeric|Exception|StandardError|\w*Helper|(Class|Instance)Methods)$/;
const COMMENTS = /#.*\r?\n/g;
const DELEGATORS = ['SimpleDelegator', 'Delegator', 'DelegateClass'];
/** The start of a block that may run on another object. Those of the common iterators do not, and a hash is no block. */
const BLOCK =
  /(?<!\.(?:each\w*|map|flat_map|filter_map|select|reject|find|detect|inject|reduce|times|tap|sum|sort_by|group_by|any\?|all\?|none\?)(?:\([^()\n]{0,80}\))? ?)(?:\bdo\b|(?<![=(,[:|#%{] ?|=> ?)\{)/;

/** What a name in Ruby can mean, by the classes around it and by what stands before it. */
export class RubyScopes implements Scopes {
  private readonly heirs = new Heirs((type) => this.heirsOf(type));
  /** The offset of the first block in each declaration. */
  private readonly blocks = new Map<string, Promise<number>>();

  constructor(private readonly lookups: Lookups) {}

  async mayMean(use: NameUse, node: GraphNode): Promise<boolean> {
    if (!this.lookups.isOwn(use.user.file)) return false;
    const isConstant = isNamespace(node) || node.kind === 'Const';
    if (use.isComposed)
      return isConstant === /^(const_get|(safe_)?constantize)/.test(use.text.slice(use.offset, use.offset + 20));
    if (node.name === 'initialize' && use.name === ownerOf(node))
      return /\b(raise|fail)[ (]\s*[\w:]*$/.test(textBefore(use)) && !/^(\.|::)/.test(textAfter(use));
    return isConstant ? this.reachesConstant(use, node) : this.reachesMember(use, node);
  }

  /** A module can be mixed in from anywhere, and beside another that has the method. */
  async mayOverride(node: GraphNode, other: GraphNode): Promise<boolean> {
    const [own, owner] = [ownerOf(node), ownerOf(other)];
    const areClasses = (await this.isClass(own)) && (await this.isClass(owner));
    if (areClasses) return isSingleton(node) === isSingleton(other) && this.heirs.mayInherit(own, owner);
    return this.heirs.areRelated(own, owner);
  }

  private async reachesConstant(use: NameUse, node: GraphNode): Promise<boolean> {
    const [before, owner] = [textBefore(use), ownerOf(node)];
    // A symbol, a word in a list, or code in a string.
    if (/(?<!:):$|%[wiWI].[^\])]*$/.test(before)) return true;
    if (before.endsWith('::')) {
      const [, qualifier = ''] = /([\w)\]}]*)::$/.exec(before) ?? [];
      if (qualifier === '') return isAtTop(node);
      if (qualifier === 'Object' || !(await this.isOnlyNamespace(qualifier))) return true;
      return owner !== '' && this.heirs.mayInherit(qualifier, owner);
    }
    if (await this.isHidden(use, node)) return false;
    const around = ['Object', ...namespacesAround(use.user)];
    return isAtTop(node) || anyOf(around, (each) => this.heirs.mayInherit(each, owner));
  }

  /** Whether a class that is nearer around a place has a constant of the same name. */
  private async isHidden({ user, name, text }: NameUse, node: GraphNode): Promise<boolean> {
    const around = namespacesAround(user);
    // In `class A::B`, the constants of `A` are not in scope. And `class Cart < Cart` names the outer one.
    if (user.name === name || /^\s*(class|module)\s+\w*::/m.test(text)) return false;
    const depthOf = (constant: GraphNode): number => {
      const path = partsOf(constant).slice(0, -1);
      return path.every((part, at) => part === around[at]) ? path.length : -1;
    };
    const isDeclaredFirst = (other: GraphNode): boolean =>
      other.file !== user.file || user.kind === 'Method' || (other.span?.[0] ?? 0) < (user.span?.[0] ?? 0);
    const own = depthOf(node);
    return own >= 0 && (await this.lookups.named(name)).some((other) => depthOf(other) > own && isDeclaredFirst(other));
  }

  private async reachesMember(use: NameUse, node: GraphNode): Promise<boolean> {
    const owner = ownerOf(node);
    const isSuper = use.text.startsWith('super', use.offset);
    // `cart.total = 1` and `cart.total += 1` call `total=`, and only the second calls `total`.
    if (node.name === `${use.name}=` && use.role === 'call') return false;
    if (node.kind === 'Method' && node.name === use.name && use.role === 'write' && /^\s*=/.test(textAfter(use)))
      return false;
    if (node.detail === 'dynamic method' || (use.role === 'read' && !use.name.startsWith('@'))) return true;
    const receiver = /^[\p{L}_@]/u.test(use.name) ? readBefore(use, COMMENTS, receiverAfter) : undefined;
    if (receiver === undefined) return true;
    if (receiver === 'self') {
      if (isSuper && use.user.id === node.id) return false;
      return this.reachesFromInside(use, node, isSuper);
    }
    if (receiver === '' || !(await this.isOnlyNamespace(receiver))) return true;
    if (await this.forwards(receiver)) return true;
    const isOfObjects = node.detail === 'method' && !EVERYWHERE.test(owner) && (await this.isClass(owner));
    return !isOfObjects && this.heirs.mayInherit(receiver, owner);
  }

  private async reachesFromInside(use: NameUse, node: GraphNode, isSuper: boolean): Promise<boolean> {
    const { user } = use;
    const [own, owner] = [namespacesAround(user).at(-1), ownerOf(node)];
    if (own === undefined || user.detail === 'dynamic method' || (!isSuper && (await this.isInBlock(use)))) return true;
    if (await this.forwards(own)) return true;
    const areClasses = (await this.isClass(own)) && (await this.isClass(owner));
    if (areClasses && isSuper) return this.heirs.mayInherit(own, owner);
    const isOnObject = user.detail === 'method' || user.detail === 'constructor';
    const isApart = isOnObject ? isSingleton(node) : isSingleton(user) && node.detail === 'method';
    return !(areClasses && isApart && !EVERYWHERE.test(owner)) && this.heirs.areRelated(own, owner);
  }

  private async isInBlock({ user, text, offset }: NameUse): Promise<boolean> {
    const first = await remembered(this.blocks, user.id, async () => {
      const lines = await this.lookups.lines(user.file as string);
      const [line = 1, column = 1, endLine = 1, endColumn = 1] = user.span ?? [];
      const start = lines.offset(line, column);
      const found = text.slice(start, lines.offset(endLine, endColumn)).search(BLOCK);
      return found < 0 ? Number.POSITIVE_INFINITY : start + found;
    });
    return first < offset;
  }

  /** Whether a class may hand the calls that it has no method for to another object. */
  private async forwards(type: string): Promise<boolean> {
    const catchers = (await this.lookups.named('method_missing')).filter(({ detail }) => detail !== 'dynamic method');
    return anyOf([...DELEGATORS, ...catchers.map(ownerOf)], (each) => this.heirs.mayInherit(type, each));
  }

  private async isClass(name: string): Promise<boolean> {
    const all = await this.lookups.named(name);
    return all.length > 0 && all.every(({ kind }) => kind === 'Class');
  }

  /** Whether a constant is sure to be a class or module, the project's or a library's, and no other value. */
  private async isOnlyNamespace(name: string): Promise<boolean> {
    const all = /^[A-Z]/.test(name) ? await this.lookups.named(name) : undefined;
    return all !== undefined && (all.length > 0 ? all.every(isNamespace) : /[a-z]/.test(name));
  }

  private async heirsOf(type: string): Promise<string[]> {
    if (EVERYWHERE.test(type)) return [ANY_TYPE];
    const [named, found] = await Promise.all([this.lookups.named(type), this.lookups.usesOf(type)]);
    const isModule = named.some(({ kind }) => kind === 'Trait');
    const uses = (await Promise.all(found.map((use) => this.lookups.placed(use)))).flat();
    // A module that nothing names is mixed in by a convention, or by a computed name.
    if (isModule && uses.length === 0 && named.length === 1) return [ANY_TYPE];
    const heirs = uses.map(async (use) => {
      const { user } = use;
      const line = /.*$/.exec(textBefore(use))?.[0] ?? '';
      if (/^(::|\.(?!new\b))/.test(textAfter(use)) && !/\bclass\s.*<\s*[\w:]*$/.test(line)) return [];
      // Its head names a parent, or it is another name for the type.
      if ((isNamespace(user) || user.kind === 'Const') && user.span?.[0] === use.line) return user.name;
      if (/\b(Class\.new|refine)[ (]\s*[\w:]*$/.test(line)) return ANY_TYPE;
      if (!isModule || /\b(is_a\?|kind_of\?|when|rescue|describe)[ (][\w:, ]*$/.test(line)) return [];
      const isMixedIn = isNamespace(user) && /^\s*(include|extend|prepend)[ (][\w:, ]*$/.test(line);
      return isMixedIn && !(await this.isInBlock(use)) ? user.name : ANY_TYPE;
    });
    return (await Promise.all(heirs)).flat();
  }
}

/** A constant's last name, or `self`, which need not be written. Empty for any other receiver. */
function receiverAfter(before: string): string {
  const [called, receiver = ''] = /(?:(?<![\w@$.])([A-Z]\w*|self))?(?:(?<!\.)\.|::)\s*$/.exec(before) ?? [];
  return called === undefined ? 'self' : receiver;
}

/** The names of the classes and modules around some code, the outermost first. */
function namespacesAround(user: GraphNode): string[] {
  if (user.kind === 'File') return [];
  return partsOf(user)
    .slice(0, isNamespace(user) ? undefined : -1)
    .filter((part) => /^\p{Lu}/u.test(part));
}

function isAtTop(node: GraphNode): boolean {
  return ownerOf(node) === '' || /^(\w+ )?::/.test(node.signature ?? '');
}
