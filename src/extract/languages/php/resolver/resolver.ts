import { remembered } from '../../../../core/collections.ts';
import { attempt } from '../../../../core/errors.ts';
import type { Gap } from '../../../../core/graph/gaps.ts';
import { digest } from '../../../../core/graph/ids.ts';
import { joined, liesIn, nearest } from '../../../../core/paths.ts';
import { counted, listed } from '../../../../core/wording.ts';
import { hashOfPackages } from '../../../../workspace/files/changes.ts';
import type { ScipDocument } from '../../../formats/scip.ts';
import { withoutMark } from '../../../text.ts';
import { asObject } from '../../../typescript/manifest.ts';
import type { Edits, Files, Found, Job } from '../../indexer.ts';
import type { Tree } from '../../tree.ts';
import { manifestIn, requirementsOf } from '../composer.ts';
import type { Tools } from './body.ts';
import { BuiltIns } from './built-ins.ts';
import { Codebase, HEIRS, OwnDeclarations } from './codebase.ts';
import { declarationsIn } from './declarations.ts';
import { FileResolver } from './file.ts';
import { Members } from './members.ts';
import type { FileDeclarations } from './model.ts';
import { Relations } from './relations.ts';
import { Vendor } from './vendor.ts';

const OF_TESTS = /(^|\/)(tests?|fixtures?|stubs?)\//i;
const MAX_LISTED = 5;

interface Package {
  folder: string;
  name: string;
}

interface KnownFile {
  text: string;
  package: Package;
  declarations: FileDeclarations;
  /** Of each declaration, by its key. */
  digests: Map<string, string>;
  /** The keys that were looked up for it. Absent until it has been resolved here. */
  needs?: ReadonlySet<string>;
  document?: ScipDocument;
}

/** Says what the names in a project's files stand for. It keeps what it has read, and redoes only what a change can reach. */
export class Resolver {
  private readonly builtIns: BuiltIns;
  private files = new Map<string, KnownFile>();
  /** By the folder of the package that has them. */
  private vendors = new Map<string, Vendor>();
  /** Stands for the manifests and what is installed. */
  private setup = '';

  constructor(private readonly parse: (text: string) => Tree) {
    this.builtIns = new BuiltIns(parse);
  }

  index(job: Job): Found {
    const stale = this.read(job, job.files);
    this.resolve(job.sources.filter((path) => stale.has(path) || !this.files.get(path)?.document));
    return { documents: [...this.files.values()].flatMap(({ document }) => document ?? []), gaps: this.gapsOf(job) };
  }

  update(job: Job, { before, edited }: Edits): Found {
    // The last index may have come from disk, and so be of other texts than those that were last read here.
    for (const path of this.read(job, before))
      Object.assign(this.files.get(path) as KnownFile, { needs: undefined, document: undefined });
    const stale = [...new Set([...edited, ...this.read(job, job.files)])];
    this.resolve(stale);
    return { documents: stale.flatMap((path) => this.files.get(path)?.document ?? []) };
  }

  /** Takes in the declarations of the files that have changed, and gives the files whose names may mean something else now. */
  private read({ sources, module, installs }: Job, files: Files): Set<string> {
    const setup = JSON.stringify([
      module,
      [...installs].map(([name, path]) => [name, path, hashOfPackages(path)]),
      files.settings.map((path) => digest(files.text(path))),
    ]);
    if (setup !== this.setup) {
      const folders = [...installs].filter(([name]) => /(^|\/)vendor$/.test(name));
      this.vendors = new Map(folders.map(([name, path]) => [joined(name, '..'), new Vendor(path, this.parse)]));
      [this.files, this.setup] = [new Map(), setup];
    }
    const packageOf = nearest([module, ...(module.packages ?? [])]);
    const [old, changed, stale] = [this.files, new Set<string>(), new Set<string>()];
    const compare = (some: KnownFile | undefined, other: KnownFile | undefined): void => {
      for (const [key, value] of some?.digests ?? []) if (other?.digests.get(key) !== value) changed.add(key);
    };
    this.files = new Map();
    for (const path of sources) {
      const [last, text] = [old.get(path), files.text(path)];
      const file = last?.text === text ? last : this.declared(path, text, packageOf(path) ?? module);
      this.files.set(path, file);
      if (file === last) continue;
      stale.add(path);
      compare(file, last);
      compare(last, file);
    }
    for (const [path, last] of old) if (!this.files.has(path)) compare(last, undefined);
    if ([...changed].some((key) => key.startsWith('class '))) changed.add(HEIRS);
    const keys = [...changed];
    for (const [path, { needs }] of keys.length > 0 ? this.files : [])
      if (
        !needs ||
        (needs.size < keys.length ? [...needs].some((key) => changed.has(key)) : keys.some((key) => needs.has(key)))
      )
        stale.add(path);
    return stale;
  }

  private declared(path: string, text: string, own: Package): KnownFile {
    const declarations = attempt(() => declarationsIn(this.parse(withoutMark(text)), path, own.name)) ?? {
      named: new Map(),
      places: new Map(),
    };
    const plain = (_: string, value: unknown): unknown =>
      value instanceof Map || value instanceof Set ? [...value] : value;
    const digests = new Map([...declarations.named].map(([key, each]) => [key, digest(JSON.stringify(each, plain))]));
    return { text, package: own, declarations, digests };
  }

  private resolve(paths: readonly string[]): void {
    const own = new OwnDeclarations();
    // A test's double may have the name of the class that it stands in for.
    for (const isOfTests of [false, true])
      for (const [path, file] of this.files)
        if (OF_TESTS.test(path) === isOfTests) own.add(file.package.folder, file.declarations);
    const byPackage = new Map<string, Tools>();
    for (const path of paths) {
      const file = this.files.get(path) as KnownFile;
      const tools = remembered(byPackage, file.package.folder, () => this.toolsFor(file.package.folder, own));
      const text = withoutMark(file.text);
      file.needs = tools.codebase.enter(file.declarations);
      // A file without a document gets a gap.
      file.document = attempt(() => {
        const resolver = new FileResolver(tools, this.parse(text), file.declarations);
        resolver.run();
        return resolver.occurrences.document(path, text);
      });
    }
  }

  private toolsFor(folder: string, own: OwnDeclarations): Tools {
    const codebase = new Codebase(own, [own.shelf(folder), own.shelf(), this.builtIns, ...this.vendorsFor(folder)]);
    const members = new Members(codebase);
    return { codebase, members, relations: new Relations(codebase, members) };
  }

  /** A package's own, then those of the packages around it. */
  private vendorsFor(folder: string): Vendor[] {
    return [...this.vendors]
      .filter(([home]) => liesIn(folder, home))
      .sort(([a], [b]) => b.length - a.length)
      .map(([, vendor]) => vendor);
  }

  private gapsOf({ module: { packages = [] }, files }: Job): Gap[] {
    const manifests = packages.map(({ folder }) => ({
      folder,
      manifest: manifestIn(files.text(joined(folder, 'composer.json'))),
    }));
    const own = new Set(
      [
        ...packages.map(({ name }) => name),
        ...manifests.flatMap(({ manifest }) => Object.keys(asObject(manifest.replace))),
      ].map((name) => name.toLowerCase()),
    );
    return manifests.flatMap(({ folder, manifest }): Gap | [] => {
      const vendors = this.vendorsFor(folder);
      const isThere = (name: string): boolean => own.has(name) || vendors.some((vendor) => vendor.packages.has(name));
      const absent = requirementsOf(manifest)
        .map(({ name }) => name)
        .filter((name) => !isThere(name.toLowerCase()));
      if (absent.length === 0 || OF_TESTS.test(`${folder}/`)) return [];
      const message = `${joined(folder, 'composer.json')} asks for ${counted(absent.length, 'package')} that vendor/ lacks: ${listed(absent, MAX_LISTED)}. Run \`composer install\`.`;
      return { code: 'missing_dependency', message };
    });
  }
}
