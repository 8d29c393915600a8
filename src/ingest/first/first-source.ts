import { remembered } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import { ANY_NAME, type Mention, mentionsIn, type TextFile } from '../../core/graph/mentions.ts';
import type { EdgeType, FileGraph, GraphNode, NodeFact, NodeId } from '../../core/graph/model.ts';
import type { GraphPart } from '../../core/graph/parts.ts';
import type { PartsSource } from '../../core/graph/parts-reader.ts';
import { sourceAsStored } from '../../extract/texts/secrets.ts';
import { Spellings } from '../../extract/texts/spellings.ts';
import { readTextFile, textFilesOf } from '../../extract/texts/text-file.ts';
import { componentKindOf, componentNameOf, isBareTemplate } from '../../workspace/files/kinds.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import type { FirstExtraction } from './first-extraction.ts';

/**
 * A folder's graph while it is first extracted. Each read has the files that matter to it extracted ahead of the rest.
 * Only scripts can be: an indexer gives all of its language at once.
 */
export class FirstSource implements PartsSource {
  private readonly scripts: ReadonlySet<string>;
  private readonly sources: string[];
  private readonly textFiles: ReadonlySet<string>;
  private readonly spellings: Spellings;
  /** The declarations of scripts whose graphs are still to come. */
  private readonly outlines = new Map<string, NodeFact[]>();
  private readonly scans = new Map<string, TextFile>();

  constructor(
    private readonly first: FirstExtraction,
    private readonly tree: SourceTree,
  ) {
    this.scripts = new Set(tree.scripts);
    this.sources = [...tree.scripts, ...tree.sourceSets.flatMap(({ sources }) => sources)];
    this.textFiles = new Set(textFilesOf(tree));
    this.spellings = new Spellings(tree.root);
  }

  /** The folder of each named package. */
  async packages(): Promise<Record<string, string>> {
    return ((await this.first.wish({ outlines: [] })) ?? (await this.first.done)).packages;
  }

  /** The same graph, in which the users of a node are looked for only roughly. */
  rough(): PartsSource {
    const pointingAt: PartsSource['pointingAt'] = (nodes, types) => this.pointingAt(nodes, types, true);
    return Object.create(this, { pointingAt: { value: pointingAt } });
  }

  async files(): Promise<string[]> {
    return this.sources;
  }

  async read(files: readonly string[], part: GraphPart): Promise<Partial<FileGraph>[]> {
    const { saved } = this.first;
    await (part === 'declarations' ? this.outline(files) : this.extract(files));
    return files.map((file) => (saved.keys.has(file) ? saved.read(file, part) : { nodes: this.outlines.get(file) }));
  }

  async declaring(ids: readonly NodeId[]): Promise<string[]> {
    const { saved } = this.first;
    const paths = new Map(this.sources.map((file) => [fileIdentity(file).id, file]));
    const others = ids.filter((id) => !paths.has(id));
    // An id says nothing of its file, so one that no graph has yet could be anywhere.
    if (saved.declaring(others).length < others.length) await this.extract(this.sources);
    return [...ids.flatMap((id) => paths.get(id) ?? []), ...saved.declaring(others)];
  }

  async naming(names: readonly string[]): Promise<string[]> {
    const found = this.sources.filter((file) => names.includes(fileIdentity(file).name));
    for (const name of names) {
      const files = [
        ...this.spellings.among(this.sources, name === 'default' ? 'export' : name),
        ...this.tree.scripts.filter(
          (file) => componentKindOf(file) && !isBareTemplate(file) && componentNameOf(file) === name,
        ),
      ];
      const parts = await this.read(files, 'declarations');
      // Only a graph shows which libraries' symbols a file uses.
      if (found.length === 0 && !parts.some(({ nodes }) => nodes?.some((node) => node.name === name)))
        await this.extract(files);
      found.push(...files);
    }
    return found;
  }

  async leavingUnresolved(names: readonly string[]): Promise<string[]> {
    // The name of a default import that failed ends in that of its module.
    const words = names.filter((name) => name !== ANY_NAME).map((name) => name.slice(name.lastIndexOf(' ') + 1));
    const [own, modules] = [
      words.filter((word) => names.includes(word)),
      words.filter((word) => !names.includes(word)),
    ];
    const importing = (file: string, module: string): boolean =>
      new RegExp(`import\\s+[\\w$]+[^;]{0,300}?['"/]${module.replace(/\W/g, '.')}(/index)?(\\.\\w+)?['"]`).test(
        this.spellings.text(file),
      );
    await this.extract([
      ...own.flatMap((name) => this.spellings.among(this.sources, name)),
      ...modules.flatMap((name) =>
        this.spellings.among(this.tree.scripts, name).filter((file) => importing(file, name)),
      ),
    ]);
    return this.first.saved.find('leavesUnresolved', names);
  }

  async pointingAt(nodes: readonly GraphNode[], types: readonly EdgeType[], isRough = false): Promise<string[]> {
    const { first } = this;
    if (nodes.some(({ file }) => file === null || !this.scripts.has(file))) await first.done;
    else await first.wish({ pointingAt: [...nodes], types, isRough });
    return first.saved.pointingAt(nodes);
  }

  async text(file: string): Promise<string | undefined> {
    const { saved } = this.first;
    if (saved.keys.has(file)) return saved.read(file, 'text').text?.toWellFormed();
    if (!this.textFiles.has(file)) return undefined;
    return this.sources.includes(file) ? sourceAsStored(file, this.spellings.text(file)) : this.scanned(file).text;
  }

  async filesContaining(text: string): Promise<string[]> {
    const wanted = text.toLowerCase();
    return [...this.textFiles].filter((file) => this.spellings.text(file).toLowerCase().includes(wanted));
  }

  /** The places that pick a name at run time are looked for only in files that spell one of the others. */
  async mentions(names: readonly string[]): Promise<Mention[]> {
    const wanted = new Set(names);
    const files = names.flatMap((name) => (name === ANY_NAME ? [] : this.spellings.among([...this.textFiles], name)));
    return [...new Set(files)].sort().flatMap((file) => mentionsIn(this.scanned(file), wanted));
  }

  private scanned(file: string): TextFile {
    return remembered(this.scans, file, () => readTextFile(this.tree, file));
  }

  private async outline(files: readonly string[]): Promise<void> {
    const lacking = (): string[] => this.unsaved(files).filter((file) => !this.outlines.has(file));
    const scripts = lacking().filter((file) => this.scripts.has(file));
    const grant = scripts.length > 0 ? await this.first.wish({ outlines: scripts }) : undefined;
    for (const [file, nodes] of grant?.outlines ?? []) this.outlines.set(file, nodes);
    await this.extract(lacking());
  }

  private async extract(files: readonly string[]): Promise<void> {
    const missing = this.unsaved(files);
    if (missing.some((file) => !this.scripts.has(file))) await this.first.done;
    else if (missing.length > 0) await this.first.wish({ graphs: missing });
  }

  private unsaved(files: readonly string[]): string[] {
    return files.filter((file) => !this.first.saved.keys.has(file));
  }
}
