import DataLoader from 'dataloader';
import { groupBy, remembered } from '../../../core/collections.ts';
import { Lines } from '../../../core/graph/lines.ts';
import type { GraphNode, NodeId, Site } from '../../../core/graph/model.ts';
import type { GraphReader, UnresolvedUse } from '../../../core/graph/reader.ts';
import type { NameUse } from './outlining.ts';

/** Reads what one question needs to know of the names in one language. What is asked for at once shares a read. */
export class Lookups {
  private readonly texts = new Map<string, Promise<Lines>>();
  private readonly declarations: DataLoader<string, GraphNode[]>;
  private readonly references: DataLoader<string, UnresolvedUse[]>;
  private readonly nodes = new DataLoader<NodeId, GraphNode | undefined>(async (ids) => {
    const found = new Map((await this.reader.nodes([...ids])).map((node) => [node.id, node]));
    return ids.map((id) => found.get(id));
  });

  /** `isOwn` tells the files of the language, and `isOfPartner` those of the one that shares its symbols. */
  constructor(
    readonly reader: GraphReader,
    readonly isOwn: (file: string | null) => boolean,
    readonly isOfPartner: (file: string | null) => boolean = () => false,
  ) {
    this.declarations = byName(async (names) =>
      (await reader.named(names)).filter(({ file, kind }) => isOwn(file) && kind !== 'Argument' && kind !== 'File'),
    );
    this.references = byName(async (names) => {
      const [unresolved, named] = await Promise.all([reader.unresolvedNamed(names), reader.named(names)]);
      const namesOf = new Map(named.map(({ id, name }) => [id, name]));
      const links = await reader.links([...namesOf.keys()], ['uses'], 'in');
      const resolved = links.map(({ node, target, sites = [] }) => ({ node, sites, name: namesOf.get(target) ?? '' }));
      return [...unresolved, ...resolved].filter(({ node }) => isOwn(node.file));
    });
  }

  named(name: string): Promise<GraphNode[]> {
    return this.declarations.load(name);
  }

  node(id: NodeId): Promise<GraphNode | undefined> {
    return this.nodes.load(id);
  }

  /** Resolved or not. */
  usesOf(name: string): Promise<UnresolvedUse[]> {
    return this.references.load(name);
  }

  lines(file: string): Promise<Lines> {
    return remembered(this.texts, file, async () => new Lines((await this.reader.text(file)) ?? ''));
  }

  /** Each site with the text around it. */
  async placed({ node: user, name, sites }: UnresolvedUse): Promise<NameUse[]> {
    const lines = await this.lines(user.file as string);
    const place = ([line, column, role]: Site): NameUse => {
      return { user, name, role, line, column, text: lines.text, offset: lines.offset(line, column) };
    };
    return sites.map(place);
  }
}

function byName<Item extends { name: string }>(read: (names: string[]) => Promise<Item[]>): DataLoader<string, Item[]> {
  return new DataLoader(async (names) => {
    const found = groupBy(await read([...names]), ({ name }) => name);
    return names.map((name) => found.get(name) ?? []);
  });
}
