import * as ts from 'typescript/ast';
import { once, remembered } from '../../../core/collections.ts';
import type { EdgeType, GraphNode } from '../../../core/graph/model.ts';
import { Spellings } from '../../texts/spellings.ts';
import type { Pointing } from '../../wishes.ts';
import { generatedText } from '../components/files.ts';
import type { Programs } from '../programs.ts';
import { hasModifier, isAssignment, nameText, referringName, requiredSpecifier, wrapped } from '../syntax.ts';
import { Importers } from './importers.ts';
import { COMPUTED_KEY, pickedNames } from './picks.ts';

const K = ts.SyntaxKind;

/** The edges that come only from where a name is written. */
const SPELLED: readonly EdgeType[] = ['extends', 'implements', 'uses_trait', 'type_hint'];

/** What a file must hold to use a symbol without spelling it. */
const CONSTRUCTION = /\b(new|super)\b/;
const ANYTHING = /^/;

const NAMES = new Set([K.Identifier, K.PrivateIdentifier, K.StringLiteral, K.NoSubstitutionTemplateLiteral]);
const MEMBERS = new Set([K.MethodDeclaration, K.MethodSignature, K.PropertyDeclaration, K.PropertySignature]);

/**
 * Finds the scripts that may point at a symbol, before they are extracted. It errs only towards too many. A script
 * either spells one of the symbol's names, or gets at it through a type, and then it imports where that type comes from.
 */
export class Reach {
  readonly spellings: Spellings;
  readonly scripts: string[];
  readonly importers: () => Importers;

  private readonly picks = new Map<string, Set<string>>();

  constructor(
    readonly programs: Programs,
    /** Whether a script needs no closer look, as it has been extracted. */
    private readonly isDone: (name: string) => boolean = () => false,
  ) {
    const { sources } = programs;
    this.spellings = new Spellings(sources.root, (file) => generatedText(sources, sources.absolute(file)));
    this.scripts = sources.scripts.map((name) => sources.relative(name));
    this.importers = once(() => new Importers(programs, this.spellings));
  }

  /** Paths are from the root. */
  scriptsPointingAt(node: GraphNode, pointing: Pointing): Iterable<string> {
    const { file, kind } = node;
    if (file === null) return this.scripts;
    if (kind === 'File')
      return this.importers()
        .of(file)
        .flatMap((each) => (pointing.isRough && each.form === 'names' ? [] : each.file));
    if (kind === 'Argument') return [file];
    return new Search(this, node, file).run(pointing);
  }

  /** Those of these scripts in which a computed key could stand for one of these names. */
  picking(files: readonly string[], names: readonly string[]): string[] {
    const { programs, picks } = this;
    const { sources, layout } = programs;
    // Programs are opened and closed, so each one's files stay together.
    const inOrder = files
      .map((file) => sources.absolute(file))
      .sort((a, b) => layout.groupOf(a).index - layout.groupOf(b).index);
    const picksOne = (name: string): boolean => {
      const picked = remembered(picks, name, () => pickedNames(programs.programOf(name), name));
      programs.trim();
      return names.some((each) => picked.has(each));
    };
    return inOrder.filter((name) => this.isDone(name) || picksOne(name)).map((name) => sources.relative(name));
  }
}

class Search {
  private readonly found = new Set<string>();
  private readonly names = new Set<string>();
  /** The modules that export it, and those whose default export it is. */
  private readonly exporters = new Set<string>();
  private readonly defaults = new Set<string>();
  /** The files in which it becomes part of a type: of an object, a class or a whole module. */
  private readonly holders = new Set<string>();
  private unspelledUse = COMPUTED_KEY;
  private declaredMembers = 0;

  constructor(
    private readonly reach: Reach,
    private readonly node: GraphNode,
    private readonly file: string,
  ) {}

  run({ types, isRough }: Pointing): Iterable<string> {
    const { reach, node, file, found, holders } = this;
    const isMember = node.kind === 'Method' || node.kind === 'Property' || node.kind === 'EnumCase';
    found.add(file);
    this.exporters.add(file);
    if (isMember) holders.add(file);
    if (node.detail === 'constructor') this.unspelledUse = CONSTRUCTION;
    else if (node.name === 'default') this.addDefault(file);
    else this.addName(node.name);
    if (node.detail === 'component') this.addDefault(file);
    const isSpelled = this.unspelledUse !== ANYTHING && types.every((type) => SPELLED.includes(type));
    if (isRough || isSpelled) return found;

    if (node.kind !== 'Interface' && (!isMember || this.names.size > 1)) this.followModules();
    if ([...this.exporters].some((each) => reach.importers().isExposed(each))) return reach.scripts;
    // An object that is passed on implements a member of the same name, and a value's type is inferred.
    if ((isMember && this.declaredMembers > 1) || types.includes('type_of')) this.unspelledUse = ANYTHING;
    if (types.includes('type_of')) holders.add(file);
    const seeing = holders.size > 0 ? [...(reach.importers().seeing(holders) ?? reach.scripts)] : [];
    const others = seeing.filter((other) => !found.has(other) && this.unspelledUse.test(reach.spellings.text(other)));
    // A name in brackets is that of a key, which the checker calls otherwise.
    const isByName = this.unspelledUse === COMPUTED_KEY && !node.name.startsWith('[');
    return [...found, ...(isByName ? reach.picking(others, [...this.names]) : others)];
  }

  private addName(name: string): void {
    const { reach, names } = this;
    if (names.size === names.add(name).size) return;
    for (const file of reach.spellings.among(reach.scripts, name)) {
      this.found.add(file);
      for (const place of this.placesOf(file, name)) this.follow(file, place);
    }
  }

  /** Notes what becomes of the symbol where one of its names stands. */
  private follow(file: string, name: ts.Node): void {
    const holder = name.parent;
    const isOwnName = (holder as { name?: ts.Node }).name === name;
    if (isOwnName && (MEMBERS.has(holder.kind) || ts.isPropertyAssignment(holder) || isParameterProperty(holder)))
      this.declaredMembers++;
    if (isOwnName && hasModifier(holder, ts.ModifierFlags.Default)) this.addDefault(file);
    if (isOwnName && isInNamespace(holder)) this.holders.add(file);

    const isLast = (ts.isQualifiedName(holder) && holder.right === name) || referringName(holder) === name;
    const value = wrapped(isLast && !ts.isShorthandPropertyAssignment(holder) ? holder : name);
    const { parent } = value;
    const { propertyName, name: given } = parent as { propertyName?: ts.Node; name?: ts.Node };
    if (ts.isExportSpecifier(parent) || ts.isImportSpecifier(parent) || ts.isBindingElement(parent)) {
      if (!ts.isImportSpecifier(parent)) this.exporters.add(file);
      if (propertyName === value && NAMES.has((given as ts.Node).kind)) this.addAlias(file, given);
    } else if (ts.isExportAssignment(parent)) this.addDefault(file);
    else if (ts.isImportEqualsDeclaration(parent) || (ts.isVariableDeclaration(parent) && requiredSpecifier(parent))) {
      if (NAMES.has((given as ts.Node).kind)) this.addAlias(file, given);
    } else if (ts.isShorthandPropertyAssignment(parent)) this.holders.add(file);
    else if (ts.isPropertyAssignment(parent) && given !== value) {
      this.holders.add(file);
      this.addAlias(file, given);
    } else if (isAssignment(parent) && parent.right === value && !ts.isIdentifier(parent.left)) {
      this.holders.add(file);
      const key = referringName(parent.left);
      if (key && nameText(key) === 'exports') this.addDefault(file);
      else this.addAlias(file, key);
    }
  }

  private addAlias(file: string, name: ts.Node | undefined): void {
    // A computed or numeric key gives it a name that cannot be searched for.
    if (!name || !NAMES.has(name.kind)) this.unspelledUse = ANYTHING;
    else if (nameText(name) === 'default') this.addDefault(file);
    else this.addName(nameText(name));
  }

  /** Each importer gives a default export a name of its own. */
  private addDefault(module: string): void {
    const { defaults, reach } = this;
    if (defaults.size === defaults.add(module).size) return;
    this.exporters.add(module);
    for (const { file, specifier, form } of reach.importers().of(module)) {
      this.found.add(file);
      if (form === 'load' || form === 'namespace') {
        this.holders.add(file);
        this.unspelledUse = ANYTHING;
      }
      for (const statement of this.source(file).statements) {
        if (!ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement)) continue;
        if (!statement.moduleSpecifier || nameText(statement.moduleSpecifier) !== specifier) continue;
        const given = ts.isImportDeclaration(statement) && statement.importClause?.name;
        if (given) this.addAlias(file, given);
        for (const { parent } of namesIn(statement, 'default'))
          this.addAlias(file, (parent as ts.ExportSpecifier).name);
      }
    }
  }

  /** Finds where a module that exports it is taken as a whole, and not just to pick a name from it. */
  private followModules(): void {
    const { reach, exporters, holders } = this;
    for (const module of exporters) {
      for (const { file, form, name } of reach.importers().of(module)) {
        if (form === 'star') exporters.add(file);
        else if (form === 'load' || (name !== undefined && this.isTakenWhole(file, name))) holders.add(file);
      }
    }
  }

  private isTakenWhole(file: string, namespace: string): boolean {
    return this.placesOf(file, namespace).some(({ parent }) => !NOT_WHOLE.has(parent.kind));
  }

  private placesOf(file: string, name: string): ts.Node[] {
    return namesIn(this.source(file), name);
  }

  private source(file: string): ts.SourceFile {
    const { programs } = this.reach;
    return programs.source(programs.sources.absolute(file));
  }
}

const NOT_WHOLE = new Set([K.NamespaceImport, K.PropertyAccessExpression, K.QualifiedName, K.TypeReference]);

/** The names and strings under a node that read so. Only the nodes whose text holds it are entered. */
function namesIn(top: ts.Node, name: string): ts.Node[] {
  const { text } = top.getSourceFile();
  const found: ts.Node[] = [];
  let next = text.indexOf(name, top.pos);
  const visit = (node: ts.Node): void => {
    if (next >= 0 && next < node.pos) next = text.indexOf(name, node.pos);
    if (next < 0 || next >= node.end) return;
    if (!NAMES.has(node.kind)) node.forEachChild(visit);
    else if (nameText(node) === name) found.push(node);
  };
  visit(top);
  return found;
}

function isParameterProperty(node: ts.Node): boolean {
  return ts.isParameterDeclaration(node) && (node.modifiers?.length ?? 0) > 0;
}

function isInNamespace(declaration: ts.Node): boolean {
  const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
  return statement.parent?.kind === K.ModuleBlock;
}
