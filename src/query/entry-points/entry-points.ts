import { compareText, remembered } from '../../core/collections.ts';
import type { EntryPoint } from '../../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { isScript, languageNameOf } from '../../workspace/files/kinds.ts';
import { Loaders } from '../loaders.ts';
import { runnerEntryPointsOf } from '../possible/unnamed.ts';
import { isCallable, isMember, isType } from '../symbols.ts';
import { isOfTests } from '../test-files.ts';
import { composer } from './composer.ts';
import { type Ecosystem, type Package, Texts } from './ecosystem.ts';
import { CONTEXT, type Exporter, Exporters } from './exporters.ts';
import { go } from './go.ts';
import { npm } from './npm.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

const ECOSYSTEMS: Record<string, Ecosystem> = { TypeScript: npm, Python: python, Go: go, Rust: rust, PHP: composer };

/** How each of some nodes is reached from outside the code, in their order. They share their reads, level by level. */
export function entryPointsOf(reader: GraphReader, nodes: readonly GraphNode[]): Promise<EntryPoint[][]> {
  const finder = new EntryPoints(reader);
  return Promise.all(nodes.map((node) => finder.of(node)));
}

/** Whether the reference at some place of a file's text exports a declaration, or all of a File. */
export function passesOn(file: string, text: string, offset: number, { kind }: GraphNode): boolean {
  const { passing } = ECOSYSTEMS[languageNameOf(file) ?? ''] ?? {};
  const [before, after] = [text.slice(Math.max(0, offset - CONTEXT), offset), text.slice(offset, offset + CONTEXT)];
  return (kind === 'File' ? passing?.ofModule(before, after) : passing?.ofName(before, after)) !== undefined;
}

class EntryPoints {
  private readonly loaders: Loaders;
  private readonly texts: Texts;
  /** The members of a class share its own. */
  private readonly exporters = new Map<NodeId, Promise<Exporter[]>>();

  constructor(private readonly reader: GraphReader) {
    this.loaders = new Loaders(reader);
    this.texts = new Texts(reader, this.loaders);
  }

  async of(node: GraphNode): Promise<EntryPoint[]> {
    const isDeclared = node.kind !== 'Argument' && node.kind !== 'Value' && node.kind !== 'Call';
    const ecosystem = isDeclared && !isOfTests(node) ? ECOSYSTEMS[languageNameOf(node.file ?? '') ?? ''] : undefined;
    const found = await Promise.all([
      runnerEntryPointsOf(this.loaders, node),
      ecosystem ? this.asMain(node, ecosystem) : [],
      ecosystem ? this.ofPackage(node, ecosystem) : [],
    ]);
    return found.flat();
  }

  private async asMain(node: GraphNode, { main }: Ecosystem): Promise<EntryPoint[]> {
    if (!main) return [];
    const uses = node.kind === 'File' ? [] : await this.loaders.links(node.id, 'uses', 'in');
    const calls = uses
      .filter((use) => use.node.kind === 'File' && use.node.file === node.file)
      .flatMap(({ sites = [] }) => sites.flatMap(([line, , role]) => (role === 'call' ? line : [])));
    const text = node.kind === 'File' || calls.length > 0 ? await this.texts.of(node.file as string) : undefined;
    const found = text === undefined ? undefined : main(node, text, calls);
    return found ? [found] : [];
  }

  private async ofPackage(node: GraphNode, ecosystem: Ecosystem): Promise<EntryPoint[]> {
    const [holders, found] = await Promise.all([
      this.holdersOf(node),
      ecosystem.packageOf(node.file as string, this.texts),
    ]);
    if (!found) return [];
    const [modules, imports] = await this.importsOf(node, holders, ecosystem, found);
    const nameInFile = [...holders, node].map(({ name }) => name).join('.');
    const labels = [...new Set(imports)].sort((a, b) => a.length - b.length || compareText(a, b));
    return [
      ...(found.commandsOf?.(node, nameInFile, modules) ?? []).map((label) => ({ kind: 'command', label })),
      ...labels.map((label) => ({ kind: 'export', label })),
    ];
  }

  /** The files that export a node or its class, and what users write to import it from those. */
  private async importsOf(
    node: GraphNode,
    holders: readonly GraphNode[],
    ecosystem: Ecosystem,
    { folder, importsOf }: Package,
  ): Promise<[modules: string[], imports: string[]]> {
    if (node.kind === 'File') return [[], await importsOf(node.fqn, undefined, [])];
    // A module inside a file is part of an import's path in Rust, and a value like any other in TypeScript.
    const inner = ecosystem === rust ? holders.filter(({ detail }) => detail === 'namespace') : [];
    const [top = node, ...members] = [...holders.slice(inner.length), node];
    if (!top.exported || holders.some(isCallable) || !members.every(isPublic)) return [[], []];
    const path = inner.every(isPublic) ? inner.map(({ name }) => name) : undefined;
    const { passing } = ecosystem;
    const exporters = passing
      ? await remembered(this.exporters, top.id, () => new Exporters(this.texts, passing, folder).of(top, path))
      : [{ file: top.file as string, name: top.name, inner: [] }];
    const imports = exporters.map((each) => importsOf(each.file, each.name, each.inner));
    return [exporters.map(({ file }) => file), (await Promise.all(imports)).flat()];
  }

  /** The declarations around a node, outermost first. A member that is written apart from its type has that. */
  private async holdersOf(node: GraphNode): Promise<GraphNode[]> {
    const parent = node.parent && (await this.loaders.nodes.load(node.parent));
    const holder = isMember(node) && parent?.kind === 'File' ? await this.typeOf(node) : parent;
    return holder && holder.kind !== 'File' ? [...(await this.holdersOf(holder)), holder] : [];
  }

  private async typeOf({ fqn, file }: GraphNode): Promise<GraphNode | undefined> {
    const [first, ...rest] = fqn.split(/\.|::?/);
    const types = (await this.reader.named(rest.slice(-2, -1))).filter((each) => each.file !== null && isType(each));
    const isOwn = (type: GraphNode): boolean => fqn.startsWith(type.fqn);
    return types.find(isOwn) ?? types.find((type) => file?.endsWith('.rs') && type.fqn.startsWith(`${first}::`));
  }
}

/** A class that a list of exports names has members that are not marked. */
function isPublic(node: GraphNode): boolean {
  const { exported, file, name, signature = '' } = node;
  return (
    exported === true ||
    (isScript(file as string) && isMember(node) && !name.startsWith('#') && !signature.startsWith('private'))
  );
}
