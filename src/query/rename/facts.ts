import { append, distinctById } from '../../core/collections.ts';
import type { GraphNode, Role } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { idsOf } from '../possible/subject.ts';
import { isType } from '../symbols.ts';

/** That the graph has a symbol declared or used at a place. */
export interface Fact {
  node: GraphNode;
  role: Role | 'declaration';
  file: string;
  line: number;
  column: number;
  /** Whether it is about a constructor of the node, which an heir's name may call too. */
  isOfConstructor?: boolean;
}

/** Where the graph has the symbols of one name. */
export class Facts {
  private readonly byPlace = new Map<string, Fact[]>();

  private constructor(
    readonly namesakes: readonly GraphNode[],
    readonly all: readonly Fact[],
    private readonly byTraitSite: ReadonlyMap<string, GraphNode>,
  ) {
    for (const fact of all) append(this.byPlace, `${fact.file}:${fact.line}:${fact.column}`, fact);
  }

  /** `target` is among the namesakes even if it is a local variable. */
  static async about(reader: GraphReader, target: GraphNode, spellings = [target.name]): Promise<Facts> {
    const named = await reader.named(spellings);
    const namesakes = distinctById([...named.filter(({ kind }) => kind !== 'File'), target]);
    const members = await reader.links(idsOf(namesakes.filter(isType)), ['contains'], 'out');
    const constructors = members.map(({ node }) => node).filter(({ detail }) => detail === 'constructor');
    const meant = new Map(namesakes.map((node) => [node.id, { node, isOfConstructor: false }]));
    for (const { id, parent } of constructors) {
      const type = parent && meant.get(parent);
      if (type) meant.set(id, { node: type.node, isOfConstructor: true });
    }
    const declared = [...namesakes, ...constructors].flatMap(({ id, file, range }): Fact | [] => {
      const about = meant.get(id);
      return file && range && about ? { ...about, role: 'declaration', file, line: range[0], column: range[1] } : [];
    });
    const uses = await reader.links([...meant.keys()], ['uses'], 'in');
    const used = uses.flatMap(({ target: id, node: { file }, sites = [] }) =>
      sites.flatMap(([line, column, role]): Fact | [] => {
        const about = meant.get(id);
        return file && about ? { ...about, role, file, line, column } : [];
      }),
    );
    return new Facts(namesakes, [...declared, ...used], await byTraitSite(reader, namesakes));
  }

  at(file: string, [line, column]: [number, number]): Fact[] {
    const facts = this.byPlace.get(`${file}:${line}:${column}`) ?? [];
    const own = facts.filter(({ isOfConstructor }) => !isOfConstructor);
    return own.length > 0 ? own : facts;
  }

  /** The namesake in the trait that is named at a place. */
  inTraitAt(file: string, [line, column]: [number, number]): GraphNode | undefined {
    return this.byTraitSite.get(`${file}:${line}:${column}`);
  }
}

/** No edge leads from the constants and types of an `impl` to those of its trait. */
async function byTraitSite(reader: GraphReader, namesakes: readonly GraphNode[]): Promise<Map<string, GraphNode>> {
  const byParent = new Map(namesakes.flatMap((node) => (node.parent ? [[node.parent, node] as const] : [])));
  const traits = (await reader.nodes([...byParent.keys()])).filter(({ kind }) => kind === 'Trait');
  const uses = await reader.links(idsOf(traits), ['uses'], 'in');
  return new Map(
    uses.flatMap(({ target, node: { file }, sites = [] }) =>
      sites.map(([line, column]) => [`${file}:${line}:${column}`, byParent.get(target) as GraphNode] as const),
    ),
  );
}
