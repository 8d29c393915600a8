import { once, remembered } from '../../../core/collections.ts';
import { isDistinctive } from '../../../core/graph/mentions.ts';
import type { GraphNode } from '../../../core/graph/model.ts';
import { anyOf, Heirs } from '../outlined/heirs.ts';
import type { Lookups } from '../outlined/lookups.ts';
import {
  INCLUDED,
  type NameUse,
  ownerOf,
  partsOf,
  readBefore,
  type Scopes,
  textAfter,
  textBefore,
} from '../outlined/outlining.ts';
import { Includes, isHeader } from './includes.ts';
import { cppOutlining, isForward, isMadeOrEnded, isType } from './outlining.ts';

/** What stands before a name. It is `unknown` where a macro or a template decides. */
type Access = { is: 'bare' | 'member' | 'unknown' } | { is: 'qualified'; by: string };

/** Comments and directives. */
const ASIDES = /\/\*[\s\S]*?\*\/|(?:\/\/|^[ \t]*#).*\r?\n/gm;

const includesOf = new WeakMap<object, Promise<Includes | undefined>>();

/** What a name in C or C++ can mean, by the files that are compiled together and by what stands before it. */
export class CppScopes implements Scopes {
  private readonly heirs = new Heirs((type) => this.heirsOf(type));
  private readonly declarers = new Map<string, Promise<string[] | undefined>>();
  private readonly accesses = new WeakMap<NameUse, Access>();
  /** Nothing, if the snapshot was not scanned for them. */
  private readonly includes = once(() => {
    const { reader, isOwn } = this.lookups;
    const key = reader.snapshotKey ?? reader;
    const read = async (): Promise<Includes | undefined> => {
      const [files, mentions] = await Promise.all([reader.files(), reader.mentions([INCLUDED])]);
      return mentions && new Includes(files.filter(isOwn), mentions);
    };
    return remembered(includesOf, key, read).catch((error) => {
      includesOf.delete(key);
      throw error;
    });
  });

  constructor(private readonly lookups: Lookups) {}

  async importsOf(file: string): Promise<{ file: string; line: number; column: number }[]> {
    return (await this.includes())?.of(file) ?? [];
  }

  async mayMean(use: NameUse, node: GraphNode): Promise<boolean> {
    if (!this.lookups.isOwn(use.user.file)) return isCalledFromOutside(use, node);
    const access = remembered(this.accesses, use, () => accessOf(use));
    return (await this.isVisible(use, node, access)) && this.isReached(use, node, access);
  }

  private async isVisible({ user, name }: NameUse, node: GraphNode, access: Access): Promise<boolean> {
    const [includes, declarers] = await Promise.all([
      this.includes(),
      remembered(this.declarers, node.id, () => this.declarersOf(node)),
    ]);
    const file = user.file as string;
    if (!includes || !declarers || declarers.some((each) => includes.shareUnit(file, each))) return true;
    const isInHeader = declarers.some(isHeader);
    if (isInHeader && includes.isOpen(file)) return true;
    const isLinked = node.exported === true && node.detail !== 'macro' && !isType(node) && node.kind !== 'EnumCase';
    if (access.is === 'member' || isMember(node) || !(isInHeader || isLinked)) return false;
    // A name that nothing in sight declares comes by a way that is not known, such as a flag or a system's header.
    const others = await this.lookups.named(name);
    return !others.some(
      (other) => other.file === file && other.exported !== true && other.kind === node.kind && !isMember(other),
    );
  }

  /** The files of which a user must see one. Nothing, if that may be a library's. */
  private async declarersOf(node: GraphNode): Promise<string[] | undefined> {
    const namesakes = await this.lookups.named(node.name);
    const same = [node, ...namesakes.filter((other) => cppOutlining.isSame(node, other))];
    if (node.kind !== 'Method') return same.map(({ file }) => file as string);
    const classes = (await this.lookups.named(ownerOf(node))).filter(isType);
    const isOverridden = (other: GraphNode): Promise<boolean> => this.heirs.mayInherit(ownerOf(node), ownerOf(other));
    const others = isMadeOrEnded(node) ? [] : namesakes.filter((other) => isMember(other) && !same.includes(other));
    const overridden = (
      await Promise.all(others.map(async (other) => ((await isOverridden(other)) ? other : [])))
    ).flat();
    const mayBeLibrarys =
      same.some(({ signature = '' }) => /\b(override|final)\b/.test(signature)) ||
      classes.some(({ signature = '' }) => /[^:]:[^:].*\bstd::/.test(signature));
    if (classes.length === 0 || (mayBeLibrarys && overridden.length === 0)) return undefined;
    // A macro may have declared it in its class.
    const holders = same.some(isForward)
      ? []
      : classes.filter(({ fqn }) => fqn.endsWith(partsOf(node).slice(0, -1).join('::')));
    return [...same, ...overridden, ...holders].map(({ file }) => file as string);
  }

  private async isReached(use: NameUse, node: GraphNode, access: Access): Promise<boolean> {
    if (node.detail === 'macro' || access.is === 'unknown') return true;
    const owner = ownerOf(node);
    if (isMadeOrEnded(node)) return use.role !== 'qualifier' && !/^\s*(const\s*)?[*&]/.test(textAfter(use));
    // One that is defined apart may be a namespace's.
    const isSurelyMember = isMember(node) && (node.kind === 'Property' || (await this.isClass(owner)));
    if (access.is === 'member')
      return isMember(node) || isType(node) || (node.kind === 'EnumCase' && use.role !== 'call');
    if (access.is === 'qualified' && access.by === 'std') return partsOf(node).includes('std');
    if (isType(node) || node.kind === 'EnumCase') return true;
    if ((await this.lookups.usesOf(use.name)).some(({ sites }) => sites.some(([, , role]) => role === 'import')))
      return true;
    if (access.is === 'qualified') return this.isIn(access.by, use, node, isSurelyMember);
    return !isSurelyMember || this.isInClass(use.user, owner);
  }

  private async isIn(qualifier: string, use: NameUse, node: GraphNode, isSurelyMember: boolean): Promise<boolean> {
    if (partsOf(node).includes(qualifier)) return true;
    if (qualifier === '') return !isSurelyMember;
    const isParameter = new RegExp(`\\b(class|typename)\\s+${qualifier.replaceAll('$', '\\$')}\\s*[,>=]`).test(
      use.text,
    );
    const types = (await this.lookups.named(qualifier)).filter(isType);
    if (isParameter || types.some(({ detail }) => detail === 'alias' || detail === 'typedef')) return isMember(node);
    if (types.length > 0) return isMember(node) && this.heirs.mayInherit(qualifier, ownerOf(node));
    // It is a namespace, which may pass on another's names unless it has that one itself.
    return !(await this.lookups.named(use.name)).some((other) => ownerOf(other) === qualifier);
  }

  /** Whether some code may have an object of a class as `this`. */
  private async isInClass(user: GraphNode, owner: string): Promise<boolean> {
    if (user.file?.endsWith('.c')) return false;
    // Where a class could not be parsed, its members lie in the file, or seem to be functions.
    if (user.kind === 'File' || (user.kind === 'Function' && user.span?.[1] !== 1)) return true;
    const isMadeByMacro = user.detail === 'test' || user.detail === 'expansion';
    const around = isMadeByMacro
      ? (user.signature?.match(/\w+/g) ?? [])
      : partsOf(user).slice(0, isType(user) ? undefined : -1);
    if (user.kind === 'Method' && !(await this.isClass(ownerOf(user)))) return true;
    return anyOf(around, (each) => this.heirs.areRelated(each, owner));
  }

  private async isClass(name: string): Promise<boolean> {
    return (await this.lookups.named(name)).some(isType);
  }

  /** Whatever names a type in its head may inherit from it, as through an alias, a macro or a template's argument. */
  private async heirsOf(type: string): Promise<string[]> {
    const heads = (await this.lookups.usesOf(type)).filter(({ node }) => isType(node) || node.detail === 'macro');
    return heads.flatMap(({ node: { name, signature = '' } }) =>
      signature.includes(type) || signature.endsWith('…') ? name : [],
    );
  }
}

function isMember({ kind }: GraphNode): boolean {
  return kind === 'Method' || kind === 'Property';
}

function accessOf(use: NameUse): Access {
  return (!use.isComposed && readBefore(use, ASIDES, (before) => accessAfter(before, use))) || { is: 'unknown' };
}

function accessAfter(text: string, use: NameUse): Access {
  const before = text
    .replace(/\\(?=\r?\n)/g, ' ')
    .trimEnd()
    .replace(/\btemplate$/, '')
    .trimEnd();
  if (/(?<!\.)\.$|(?<!-)->$/.test(before)) return { is: 'member' };
  if (before.endsWith('::')) {
    const [by = ''] = /[\w$]*$/.exec(before.slice(0, -2)) ?? [];
    const isComputed = use.user.detail === 'macro' || (by === '' && /[\w>)]\s*::$/.test(before));
    return isComputed ? { is: 'unknown' } : { is: 'qualified', by };
  }
  // A macro can put its operand after anything: `offsetof(Cart, total)`.
  const isOperand = /[(,]$/.test(before) && /^\s*[,).[]/.test(textAfter(use));
  const isInMacro = /\b[A-Z][A-Z\d_]+\s*\((?:[^;()]|\([^;()]*\))*$/.test(before) && /[(,]$/.test(before);
  return { is: isOperand || isInMacro || use.user.detail === 'macro' ? 'unknown' : 'bare' };
}

/** Through cgo, ctypes or another binding, where a common word is more likely to be that language's own. */
function isCalledFromOutside(use: NameUse, node: GraphNode): boolean {
  const isOffered = node.exported === true && !isMember(node) && !node.fqn.includes('::');
  return isOffered && (/\bC\.$/.test(textBefore(use)) || (node.kind === 'Function' && isDistinctive(use.name)));
}
