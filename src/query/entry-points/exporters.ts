import { fileIdentity } from '../../core/graph/ids.ts';
import { moduleNameOf } from '../../core/graph/mentions.ts';
import { type GraphNode, isImport } from '../../core/graph/model.ts';
import type { Link } from '../../core/graph/reader.ts';
import { liesIn } from '../../core/paths.ts';
import { isTestPath } from '../test-files.ts';
import { type Exported, type Passing, type Texts, within } from './ecosystem.ts';

/** Of more importers than this, only those that look as if they pass something on are read. */
const MAX_READ = 12;
/** Where the specifier stands in `export * from '…'` and in `export type * from '…'`. */
const STAR_COLUMNS = [16, 21];
export const CONTEXT = 20_000;

/** A file from which a declaration can be imported. */
export interface Exporter {
  file: string;
  /** The name that it has there. */
  name: string;
  as: Exported;
  /** The modules inside the file that hold it. */
  inner: readonly string[];
}

/** A reference, with the text on each side of its start. */
interface Written extends Pick<Exporter, 'file' | 'inner'> {
  before: string;
  after: string;
}

/** Finds the files of one package that pass a declaration on. It goes back along the edges, so it reads few texts. */
export class Exporters {
  constructor(
    private readonly texts: Texts,
    private readonly passing: Passing,
    private readonly folder: string,
  ) {}

  /** `inner` are the modules around it in its file, unless one of those is private. */
  async of(node: GraphNode, inner: readonly string[] | undefined): Promise<Exporter[]> {
    const { name, signature = '' } = node;
    const file = node.file as string;
    const listed = await this.byName(node);
    const isDefault = name === 'default' || /^export default\b/.test(signature);
    // Only the list that exports it says how.
    const isListed = listed.some((each) => each.file === file) && !/^export\b/.test(signature);
    const own: Exporter[] = inner && !isListed ? [{ file, name, as: isDefault ? 'default' : 'named', inner }] : [];
    const found = new Map<string, Exporter>();
    const isNew = (each: Exporter): boolean => found.size < found.set(JSON.stringify(each), each).size;
    for (let level = [...own, ...listed].filter(isNew); level.length > 0; )
      level = (await Promise.all(level.map((each) => this.byModule(each)))).flat().filter(isNew);
    return [...found.values()];
  }

  private async byName({ id, name }: GraphNode): Promise<Exporter[]> {
    const uses = await this.texts.loaders.links(id, 'uses', 'in');
    const using = new Set(uses.flatMap((use) => (isAtTop(use) ? [] : use.node.file)));
    // A file that imports a name once and uses it does not export it too.
    const isLikely = ({ node, sites = [] }: Link): boolean =>
      sites.filter(([, , role]) => isImport(role)).length > Number(using.has(node.file));
    return (await this.read(uses, isLikely)).flatMap(({ file, inner, before, after }) => {
      const as = this.passing.ofName(before, after);
      return as ? { file, inner, as, name: /^[\w$]+\s+as\s+([\w$]+)/.exec(after)?.[1] ?? name } : [];
    });
  }

  /** The files that pass on the whole of an exporter, or all its names. */
  private async byModule({ file, name, as }: Exporter): Promise<Exporter[]> {
    const { texts, passing } = this;
    // A package's top index has the most importers, and none that offers more than it does.
    if (!passing.namersOf && passing.barrel.test(file) && /^(src\/)?[^/]+$/.test(within(this.folder, file))) return [];
    const isStar = ({ sites = [] }: Link): boolean => sites.some(([, column]) => STAR_COLUMNS.includes(column));
    const references = passing.namersOf
      ? await this.spelled(moduleNameOf(file), passing.namersOf(file))
      : await this.read(await texts.loaders.links(fileIdentity(file).id, 'uses', 'in'), isStar);
    const isAmongNames = as === 'named' && (passing.isAmongNames?.(name, (await texts.of(file)) ?? '') ?? true);
    return references.flatMap(({ file, inner, before, after }): Exporter | [] => {
      const passed = passing.ofModule(before, after);
      return passed === 'whole' || (passed && isAmongNames) ? { file, inner, as: 'named', name } : [];
    });
  }

  private async read(uses: readonly Link[], isLikely: (use: Link) => boolean): Promise<Written[]> {
    const inside = uses.filter((use) => {
      const { file } = use.node;
      return isAtTop(use) && file !== null && liesIn(file, this.folder) && !isTestPath(file);
    });
    const wanted = inside.filter(
      (use) => inside.length <= MAX_READ || this.passing.barrel.test(use.node.file as string) || isLikely(use),
    );
    const found = wanted.map(async ({ node: { file, detail, name }, sites = [] }) => {
      const lines = await this.texts.loaders.lines(file);
      const inner = detail === 'namespace' ? [name] : [];
      return lines
        ? sites.map(([line, column]) => around(file as string, lines.text, lines.offset(line, column), inner))
        : [];
    });
    return (await Promise.all(found)).flat();
  }

  private async spelled(word: string, files: readonly string[]): Promise<Written[]> {
    const found = files.map(async (file) => {
      const text = (await this.texts.of(file)) ?? '';
      return [...text.matchAll(/\w+/g)].flatMap(({ 0: each, index }) =>
        each === word ? around(file, text, index, []) : [],
      );
    });
    return (await Promise.all(found)).flat();
  }
}

function around(file: string, text: string, at: number, inner: string[]): Written {
  return { file, inner, before: text.slice(Math.max(0, at - CONTEXT), at), after: text.slice(at, at + CONTEXT) };
}

/** In CommonJS, what an export is set to belongs to the export. */
function isAtTop({ node: { kind, detail, exported } }: Link): boolean {
  return kind === 'File' || detail === 'export' || (detail === 'namespace' && exported === true);
}
