import { remembered } from '../../core/collections.ts';
import { type GraphNode, isImport, type NodeId, type Site } from '../../core/graph/model.ts';
import type { GraphReader, Link, UnresolvedUse } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import type { Indirection } from '../../extract/languages/indirection.ts';
import { explore, reach } from '../closure.ts';
import { Loaders } from '../loaders.ts';
import { isType } from '../symbols.ts';
import { idsOf } from './subject.ts';
import { libraryBasesOf } from './unnamed.ts';

type Statics = NonNullable<Indirection['statics']>;

/** How much of the text around a name is looked at. */
const CONTEXT = 200;

/** A class with its ancestors. */
interface Line {
  types: GraphNode[];
  /** Whether one of the project's own among them can hand a call on to any class. */
  forwards: boolean;
}

/** The class of a static method. */
interface Holder {
  type: GraphNode;
  uses: Link[];
  /** Whether it may be an heir of a library's class, which the library could hand a call on to. */
  isOfferedToLibrary: boolean;
  mayHaveObjects: boolean;
}

/** Whether it is a static method, in a language that tells how those are reached. */
export function isStaticMethod({ kind, file, signature = '' }: GraphNode): boolean {
  return kind === 'Method' && rulesOf(file).indirection.statics !== undefined && /^[^(]*\bstatic\s/.test(signature);
}

/** Rules out unresolved calls as calls of a static method. One that is not static may be behind any facade. */
export class StaticCalls {
  private readonly loaders: Loaders;
  private readonly lines = new Map<NodeId, Promise<Line>>();
  private readonly holders = new Map<NodeId, Promise<Holder | undefined>>();
  private readonly aliasers = new Map<string, Promise<GraphNode[]>>();

  constructor(private readonly reader: GraphReader) {
    this.loaders = new Loaders(reader);
  }

  /** Those sites of a use that may run one of some static methods. */
  async thatMayReach(methods: readonly GraphNode[], { node: user, sites }: UnresolvedUse): Promise<Site[]> {
    const { statics } = rulesOf(user.file).indirection;
    const lines = statics && (await this.loaders.lines(user.file));
    if (!statics || !lines) return sites;
    const found = await Promise.all(
      methods.map(({ parent }) =>
        remembered(this.holders, parent as NodeId, () => this.holderOf(parent as NodeId, statics)),
      ),
    );
    const holders = found.flatMap((holder) => holder ?? []);
    // A review asks about methods whose class is gone.
    if (holders.length < found.length) return sites;
    const verdicts = sites.map(async ([line, column]) => {
      const offset = lines.offset(line, column);
      const before = lines.text.slice(Math.max(0, offset - CONTEXT), offset);
      if (statics.onObject.test(before)) return holders.some(({ mayHaveObjects }) => mayHaveObjects);
      const { name, last = '' } = statics.onClass.exec(before)?.groups ?? {};
      if (!name) return true;
      const start = column - before.length + before.lastIndexOf(last);
      const named = (await this.loaders.links(user.id, 'uses', 'out')).find(
        (use) => isType(use.node) && use.sites?.some((site) => site[0] === line && site[1] === start),
      )?.node;
      if (named?.file) {
        const own = await remembered(this.lines, named.id, () => this.lineOf(named, statics));
        return holders.some((holder) => leadsTo(own, holder));
      }
      const { aliaser } = statics;
      const mayBeAlias =
        !named &&
        (!statics.isOfLibrary(name, lines.text) ||
          (await remembered(this.aliasers, aliaser, () => this.reader.named([aliaser]))).length > 0);
      return mayBeAlias || holders.some(({ type, isOfferedToLibrary }) => isOfferedToLibrary || type.name === last);
    });
    const mayReach = await Promise.all(verdicts);
    return sites.filter((_, at) => mayReach[at]);
  }

  private async lineOf(type: GraphNode, { forwarders }: Statics): Promise<Line> {
    const { reader } = this;
    const parents = await explore(reader, [type], ['extends', 'implements', 'uses_trait'], 'out');
    const types = [type, ...reach(parents, [type])].filter(({ file }) => file !== null);
    return { types, forwards: (await reader.declarationsIn(idsOf(types))).some(({ name }) => forwarders.test(name)) };
  }

  private async holderOf(id: NodeId, statics: Statics): Promise<Holder | undefined> {
    const { reader } = this;
    const [[type], uses, heirs] = await Promise.all([
      reader.nodes([id]),
      reader.links([id], ['uses'], 'in'),
      reader.links([id], ['extends', 'implements', 'uses_trait'], 'in'),
    ]);
    if (!type) return undefined;
    const isAlone = type.kind === 'Class' && heirs.length === 0;
    const isOfferedToLibrary = !isAlone || ((await libraryBasesOf(reader, [type])).get(id)?.size ?? 0) > 0;
    const mayHaveObjects = isOfferedToLibrary || !(await this.isOnlyNamespace(type, uses, statics));
    return { type, uses, isOfferedToLibrary, mayHaveObjects };
  }

  /** Whether all of a class's methods are static, and nothing names it but to use a member. */
  private async isOnlyNamespace(type: GraphNode, uses: readonly Link[], statics: Statics): Promise<boolean> {
    const { reader, loaders } = this;
    const [members, parents, mentions, own] = await Promise.all([
      reader.declarationsIn([type.id]),
      reader.links([type.id], ['extends', 'implements', 'uses_trait'], 'out'),
      reader.mentions([type.name]),
      loaders.lines(type.file),
    ]);
    if (parents.length > 0 || mentions?.length !== 0 || !own || !type.span) return false;
    if (members.some((each) => each.kind === 'Method' && !isStaticMethod(each))) return false;
    if (statics.makesItself.test(own.slice(type.span))) return false;
    const areOfMembers = uses.map(async ({ node, sites = [] }) => {
      const lines = await loaders.lines(node.file);
      return sites.every(([line, column, role]) => {
        const offset = lines?.offset(line, column) ?? 0;
        return isImport(role) || statics.member.test(lines?.text.slice(offset, offset + CONTEXT) ?? '');
      });
    });
    return !(await Promise.all(areOfMembers)).includes(false);
  }
}

/** A class reaches what it inherits, a mixin that its docblock names, and a library's heir that its code names, as a model does its query builder. */
function leadsTo({ types, forwards }: Line, { type, uses, isOfferedToLibrary }: Holder): boolean {
  return (
    forwards ||
    types.some(
      ({ id, file }) =>
        id === type.id || uses.some(({ node }) => (isOfferedToLibrary ? node.file === file : node.id === id)),
    )
  );
}
