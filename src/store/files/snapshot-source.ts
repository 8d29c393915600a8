import { type Mention, mentionsIn, type TextFile } from '../../core/graph/mentions.ts';
import type { FileGraph, GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphPart } from '../../core/graph/parts.ts';
import type { PartsSource } from '../../core/graph/parts-reader.ts';
import type { GraphFiles, Manifest } from './graph-files.ts';
import { SavedParts } from './saved-parts.ts';

/** What a manifest's `texts` holds, as JSON. */
export function textParts(texts: readonly TextFile[] | undefined): Record<'mentions' | 'texts', string> {
  return {
    mentions: JSON.stringify(texts?.map(({ file, mentions }) => ({ file, mentions })) ?? null),
    texts: JSON.stringify(texts?.flatMap(({ file, text }) => (text === undefined ? [] : [[file, text]])) ?? []),
  };
}

/** A whole snapshot, from its files in the home. */
export class SnapshotSource implements PartsSource {
  private readonly saved: SavedParts;
  private mentioned?: TextFile[] | null;
  private others?: Map<string, string>;

  constructor(
    private readonly graphFiles: GraphFiles,
    private readonly manifest: Manifest,
  ) {
    this.saved = new SavedParts(graphFiles);
    for (const [file, key] of manifest.graphs) this.saved.add(file, key);
  }

  async files(): Promise<string[]> {
    return [...this.saved.keys.keys()];
  }

  async read(files: readonly string[], part: GraphPart): Promise<Partial<FileGraph>[]> {
    return files.map((file) => this.saved.read(file, part));
  }

  async declaring(ids: readonly NodeId[]): Promise<string[]> {
    return this.saved.declaring(ids);
  }

  async naming(names: readonly string[]): Promise<string[]> {
    return this.saved.find('names', names);
  }

  async leavingUnresolved(names: readonly string[]): Promise<string[]> {
    return this.saved.find('leavesUnresolved', names);
  }

  async pointingAt(nodes: readonly GraphNode[]): Promise<string[]> {
    return this.saved.pointingAt(nodes);
  }

  async text(file: string): Promise<string | undefined> {
    return this.saved.read(file, 'text').text?.toWellFormed() ?? this.otherTexts().get(file);
  }

  async filesContaining(text: string): Promise<string[]> {
    const found: string[] = [];
    for (const file of new Set([...this.saved.keys.keys(), ...this.otherTexts().keys()]))
      if (text === '' || (await this.text(file))?.toLowerCase().includes(text.toLowerCase())) found.push(file);
    return found;
  }

  async mentions(names: readonly string[]): Promise<Mention[] | undefined> {
    const wanted = new Set(names);
    this.mentioned ??= JSON.parse(this.graphFiles.read(this.manifest.texts, 'mentions').mentions);
    return this.mentioned?.flatMap((file) => mentionsIn(file, wanted));
  }

  /** Those of the files that are not code. */
  private otherTexts(): Map<string, string> {
    this.others ??= new Map(JSON.parse(this.graphFiles.read(this.manifest.texts, 'texts').texts));
    return this.others;
  }
}
