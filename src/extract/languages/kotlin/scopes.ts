import { remembered } from '../../../core/collections.ts';
import type { GraphNode } from '../../../core/graph/model.ts';
import type { Lookups } from '../outlined/lookups.ts';
import { type NameUse, readBefore, type Scopes, textBefore } from '../outlined/outlining.ts';
import { dotted, type Header, headerOf } from './header.ts';
import { ownerNameOf, says } from './outlining.ts';

const COMMENTS = /\/\/.*\r?\n|\/\*[\s\S]*?\*\//g;
/** Every file imports these. */
const EVERYWHERE = /^(|java\.lang|kotlin(\.\w+)?)$/;
/** What stands where an operator, a loop or a delegate makes a call. */
const UNWRITTEN = /^(?![\p{L}_$`])|^(for|by|in)[\s(]/u;
const JVM_NAME = /\bJvmName\(\s*(?:name\s*=\s*)?"([^"]+)"/g;

/** What a name can mean, by the package and the imports of its file. Either the name or the declaration may be in Java. */
export class KotlinScopes implements Scopes {
  private readonly headers = new Map<string | null, Header>();

  constructor(private readonly lookups: Lookups) {}

  async mayMean(use: NameUse, node: GraphNode): Promise<boolean> {
    const { lookups } = this;
    const { file } = use.user;
    if (!lookups.isOwn(file)) return lookups.isOfPartner(file) && node.exported === true;
    const isKotlin = lookups.isOwn(node.file);
    // A private field of Java's may have accessors that are generated.
    const isPrivate = isKotlin ? !node.exported : node.kind === 'Method' && says(node, /^private$/);
    if ((isPrivate && file !== node.file) || !fitsRole(use, node, isKotlin)) return false;
    const named = node.detail === 'constructor' ? await this.parentOf(node) : node;
    if (!named || (await this.parentOf(named))?.kind !== 'File') return true;
    // A type alias has a scope of its own, and the other names are for Java.
    if (use.name !== named.name) return isType(named);
    return (named.exported === true || !isKotlin || file === node.file) && this.isInScope(use, named);
  }

  /** Those that a type alias or `@JvmName` gives it, and for a companion its class's. */
  async otherNamesOf(node: GraphNode): Promise<string[]> {
    if (node.detail === 'companion object') return [ownerNameOf(node)];
    if (node.detail === 'constructor') return this.aliasesOf(ownerNameOf(node));
    if (isType(node)) return this.aliasesOf(node.name);
    if (!node.span || !this.lookups.isOwn(node.file)) return [];
    const code = (await this.lookups.lines(node.file as string)).slice(node.span);
    return [...code.matchAll(JVM_NAME)].map(([, name]) => name as string);
  }

  /**
   * Any call of a value may run `invoke`, and destructuring reads the properties of a data class by their places. To Java, an
   * `internal` member has the name of its module after its own.
   */
  async mayRunUnnamed(node: GraphNode): Promise<boolean> {
    const parent = node.detail === 'constructor property' ? await this.parentOf(node) : undefined;
    const isRenamed = (node.kind === 'Method' || node.kind === 'Property') && says(node, /^internal$/);
    return node.name === 'invoke' || isRenamed || (parent !== undefined && says(parent, /^data$/));
  }

  async mayOverride(node: GraphNode): Promise<boolean> {
    if (this.lookups.isOwn(node.file)) return says(node, /^override$/);
    return node.kind === 'Method' && node.detail !== 'constructor' && !says(node, /^(static|private)$/);
  }

  async mayStandFor(external: GraphNode, node: GraphNode): Promise<boolean> {
    if (external.name === 'constructor') return ownerNameOf(external) === ownerNameOf(node);
    let top = node;
    for (let outer = await this.parentOf(top); outer && outer.kind !== 'File'; outer = await this.parentOf(top))
      top = outer;
    const prefix = top.fqn.slice(0, -top.name.length);
    if (external.fqn.startsWith(prefix)) return true;
    // A class may have it from a parent in another package, or override it.
    const owners = (await this.lookups.reader.named([ownerNameOf(external)])).filter(({ file }) => file !== null);
    return owners.length > 0 || (this.lookups.isOwn(node.file) && this.mayOverride(node));
  }

  /** For a declaration at the top of a file. */
  private isInScope(use: NameUse, node: GraphNode): boolean {
    const { package: own, imports } = remembered(this.headers, use.user.file, () => headerOf(use.text));
    const home = node.fqn.slice(0, -node.name.length).replace(/\.$/, '');
    const qualifier = readBefore(use, COMMENTS, qualifierAfter);
    if (qualifier === undefined || qualifier === home) return true;
    const takesReceiver = node.detail?.startsWith('extension') || (node.kind === 'Const' && use.role === 'call');
    if (use.role === 'import' || (qualifier !== '' && !takesReceiver)) return false;
    // An import of a namesake hides nothing, as a call that does not fit it goes on to the next.
    const isImported = imports.some(({ path, isWildcard }) => dotted(path) === (isWildcard ? home : node.fqn));
    return own === home || EVERYWHERE.test(home) || isImported;
  }

  private async parentOf({ parent }: GraphNode): Promise<GraphNode | undefined> {
    return parent && this.lookups.node(parent);
  }

  private async aliasesOf(type: string): Promise<string[]> {
    const names = new Set([type]);
    for (const name of names)
      for (const { node } of await this.lookups.usesOf(name))
        if (
          node.detail === 'type alias' &&
          new RegExp(`= ?(\\w+\\.)*${name.replace(/\W/g, '.')}\\b`).test(node.signature ?? '')
        )
          names.add(node.name);
    return [...names].slice(1);
  }
}

function isType({ kind }: GraphNode): boolean {
  return kind === 'Class' || kind === 'Interface' || kind === 'Enum';
}

/** Whether a name is used as such a declaration can be. */
function fitsRole(use: NameUse, node: GraphNode, isKotlin: boolean): boolean {
  const { role, name, user } = use;
  const isCallable = node.kind === 'Function' || node.kind === 'Method';
  if (node.detail !== 'constructor' && !isType(node) && UNWRITTEN.test(use.text.slice(use.offset, use.offset + 4)))
    return isCallable && name === node.name && (!isKotlin || says(node, /^(operator|override)$/));
  if (!isCallable) return true;
  if (/::\s*$/.test(textBefore(use))) return true;
  // A constructor that names no other runs that of its parent.
  if (node.detail === 'constructor') return role === 'call' || (role === 'type' && isType(user));
  if (name === node.name) return role === 'call' || role === 'import' || says(node, /^infix$/);
  // It is an accessor, and named as a property.
  if (isKotlin && !says(node, /^override$/)) return false;
  return node.name.startsWith('set') ? role === 'write' : role !== 'type';
}

/** The names before a dot. It is empty without a dot, and ends in one after any other expression. */
function qualifierAfter(before: string): string {
  const code = before.replace(/\s+/g, ' ').replace(/ ?\. ?|`/g, (mark) => (mark === '`' ? '' : '.'));
  if (!/(?<!\.)\.$/.test(code)) return '';
  return /(?<![\p{L}\p{N}_])(?:[\p{L}\p{N}_]+\.)+$/u.exec(code)?.[0].slice(0, -1) ?? '.';
}
