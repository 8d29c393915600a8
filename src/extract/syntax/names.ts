import { append, distinctById, groupBy } from '../../core/collections.ts';
import type { FileGraphBuilder } from '../../core/graph/builder.ts';
import { externalId, fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode, Identity, Role } from '../../core/graph/model.ts';
import { rulesOf } from '../languages/all.ts';
import type { Node } from '../languages/tree.ts';
import { isCallable, isClassLike } from '../scip/kinds.ts';
import type { Mention, Stretch } from './mentions.ts';
import type { Declaration, Outline } from './outline.ts';
import type { Project } from './project.ts';
import type { Source } from './source.ts';

const IDENTIFIER = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;

/** What a name refers to. */
export interface Meaning {
  targets: Identity[];
  /** The symbols of the variables that it is. A shorthand field is a variable and a member at once. */
  variables: string[];
  isNamespace: boolean;
  /** Whether the index says nothing of it. */
  isUnknown: boolean;
}

/** Resolves the names of one file, and records its references. */
export class Names {
  private readonly recorded = new Set<Mention>();
  private readonly sites = new Set<string>();
  /** An indexer may take a name for a variable if the import of it failed. */
  private readonly unimported = new Set<string>();
  private readonly imports = new Map<string, Identity[]>();
  private defined?: Map<string, Declaration[]>;

  constructor(
    private readonly graph: FileGraphBuilder,
    private readonly source: Source,
    private readonly outline: Outline,
    private readonly project: Project,
  ) {}

  /**
   * `isTentative` leaves its role open, so that `recordRemaining` may still record it. `isForeign` says that it is reached through
   * another module, and so is not this file's own declaration of the same symbol.
   */
  meaningOf(name: Node, { isTentative = false, isForeign = false } = {}): Meaning {
    const { project, outline, source } = this;
    const mentions = source.mentions.of(name).filter(({ symbol }) => !this.unimported.has(symbol));
    if (!isTentative) for (const mention of mentions) this.recorded.add(mention);
    const builtin = mentions.length === 0 && source.syntax.builtins?.has(name.text) ? [this.builtin(name.text)] : [];
    const indexed = mentions.flatMap(
      (mention) => (isForeign ? project.targetOf(mention.symbol) : this.targetOf(mention)) ?? [],
    );
    const imported = this.importedAs(name, indexed, mentions.length === 0);
    const targets = [
      ...indexed,
      ...imported,
      ...this.reboundAs(name, imported.length > 0, mentions),
      ...indexed.flatMap((target) => project.aliases.twinsOf(target)),
      ...builtin,
    ];
    return {
      targets: targets.length > 1 ? distinctById(targets) : targets,
      variables: mentions
        .map(({ symbol }) => symbol)
        .filter((symbol) => project.isVariable(symbol) && !outline.bySymbol.has(symbol)),
      isNamespace: mentions.some(({ symbol }) => project.isNamespace(symbol)),
      isUnknown: mentions.length + targets.length === 0 || mentions.some(({ symbol, role }) => symbol === '' && !role),
    };
  }

  use(owner: GraphNode, { targets, isUnknown }: Pick<Meaning, 'targets' | 'isUnknown'>, name: Node, role: Role): void {
    for (const target of targets) this.useAt(owner, target, name.start, role);
    const isDoubtful = targets.some((target) => target.file !== owner.file && this.project.isDefinedTwice(target));
    if (isUnknown || isDoubtful) this.useUnknown(owner, name, role, this.source.declaredName(name));
  }

  /** The definitions that a variable's name stands for too. */
  besidesVariable({ targets }: Meaning): Pick<Meaning, 'targets' | 'isUnknown'> {
    const defined = targets.filter(({ kind }) => kind === 'Function' || kind === 'Class');
    return { targets: this.source.syntax.rebindsNames ? defined : [], isUnknown: false };
  }

  /** Records an import. A name that is imported in several ways, as in both arms of an `if`, then stands for each. */
  useImport(owner: GraphNode, node: Node, role: Role): void {
    const { source, project, outline } = this;
    for (const { name, local, fqns } of source.syntax.importedNames?.(node, outline.file.fqn) ?? []) {
      const [indexed] = source.mentions.of(name).flatMap((mention) => this.targetOf(mention) ?? []);
      const target = indexed ?? fqns.flatMap((fqn) => project.aliases.named(fqn) ?? [])[0];
      if (target && target.kind !== 'File') append(this.imports, `${owner.id} ${local}`, target);
      if (!target || indexed) continue;
      this.useAt(owner, target, name.start, role);
      this.isNew(name.start, '');
    }
    for (const { name, prefix } of source.syntax.importedPackages?.(node) ?? [])
      for (const file of project.aliases.filesOfPackage(prefix)) this.useAt(owner, file, name.start + 1, role);
    for (const { at, file } of source.syntax.importedFiles?.(node, outline.file.fqn, project.aliases.files) ?? [])
      if (file !== outline.file.fqn) this.useAt(owner, fileIdentity(file), at.start, role);
    this.useAllIn(owner, node, role);
  }

  /** Records the modules that a call loads by a name in a string, and what is taken from them. Most calls load none. */
  useComputedImport(owner: GraphNode, call: Node): void {
    const found = this.source.syntax.computedImport?.(call, this.outline.file.fqn);
    if (!found) return;
    const { at, modules, taken } = found;
    for (const { file, declarations } of this.project.aliases.modulesLike(modules)) {
      if (file !== this.outline.file) this.useAt(owner, file, at.start + at.text.search(/["']/) + 1, 'import');
      for (const name of taken) {
        const target = declarations.find(({ node, parent }) => !parent && node.name === name.text);
        if (!target) continue;
        this.useAt(owner, target.node, name.start, this.isCalled(name) ? 'call' : 'read');
        this.isNew(name.start, '');
      }
    }
  }

  /** Records a call that syntax makes. */
  useImplied(owner: GraphNode, target: Identity, at: Node): void {
    this.useAt(owner, target, at.start, 'call');
  }

  /** What the file's imports bind a bare name to, if the index agrees with one of them or says nothing. */
  private importedAs(name: Node, indexed: readonly Identity[], isUnknown: boolean): Identity[] {
    const all = this.imports.size > 0 ? this.imports.get(`${this.outline.file.id} ${name.text}`) : undefined;
    const isBare = this.source.lines.text[name.start - 1] !== '.' && name.field !== 'name';
    return all && isBare && (isUnknown || all.some(({ id }) => indexed.some((each) => each.id === id))) ? all : [];
  }

  /** The function or class that a bare name is bound to in one branch, where the index has the import or the variable of another. */
  private reboundAs(name: Node, isImported: boolean, mentions: readonly Mention[]): Identity[] {
    const { source, outline, project } = this;
    const isVariable = mentions.some(({ symbol }) => project.isVariable(symbol));
    if (!source.syntax.rebindsNames || !(isImported || isVariable) || name.field === 'name') return [];
    this.defined ??= groupBy(
      outline.declarations.filter(({ node }) => node.kind === 'Function' || node.kind === 'Class'),
      ({ node }) => node.name,
    );
    const [line] = source.lines.at(name.start);
    const isAround = ({ kind, span }: GraphNode): boolean =>
      isCallable(kind) && span !== undefined && span[0] <= line && line <= span[2];
    return (this.defined.get(name.text) ?? []).flatMap(({ node, parent }) =>
      (parent ? isAround(parent.node) : isImported) ? node : [],
    );
  }

  /** The role of a name that the syntax does not show to be called, as among a macro's tokens. */
  roleOf(name: Node, { targets, isUnknown }: Meaning): Role {
    return (isUnknown || targets.some(({ kind }) => isCallable(kind))) && this.isCalled(name) ? 'call' : 'read';
  }

  /** Records all that a type or an import names, and gives the types among it. */
  useAllIn(owner: GraphNode, node: Node, role: Role): Identity[] {
    const { source, outline } = this;
    const mentions = source.mentions.within(node);
    const visit = (each: Node): void => {
      for (const child of each.children) visit(child);
      const isWord =
        each.type.endsWith('identifier') || (each.type === 'name' && source.formOf(each)?.is !== 'nothing');
      const isName = isWord && each.children.length === 0 && !outline.byName.has(each.start);
      const isReference = isName && source.formOf(each.parent ?? each)?.is !== 'nothing' && each.field !== 'alias';
      if (isReference && !source.syntax.builtins?.has(each.text) && !source.mentions.covers(each))
        this.useUnknown(owner, each, role);
    };
    visit(node);
    return mentions.flatMap((mention) => {
      const target = this.targetOf(mention);
      const hasFailed = !target && role.startsWith('import') && this.project.isVariable(mention.symbol);
      if (hasFailed) this.unimported.add(mention.symbol);
      if (mention.symbol === '' || this.unimported.has(mention.symbol)) this.useUnknown(owner, mention, role);
      if (target && !this.recorded.has(mention))
        this.useAt(
          owner,
          target,
          mention.start,
          role === 'type' && isCallable(target.kind) && this.isCalled(mention) ? 'call' : role,
        );
      this.recorded.add(mention);
      return target && isClassLike(target.kind) ? target : [];
    });
  }

  /**
   * Records the references in a stretch that the walk did not meet as names: operators, and what is in strings and in
   * macros. So the graph has every reference that the index has.
   */
  recordRemaining(owner: GraphNode, stretch: Stretch): void {
    const { text } = this.source.lines;
    for (const mention of this.source.mentions.within(stretch)) {
      if (this.recorded.has(mention)) continue;
      this.recorded.add(mention);
      if (mention.symbol === '') this.useUnknown(owner, mention, mention.role ?? 'read');
      const target = this.targetOf(mention);
      const spelled = target ? text.slice(mention.start, mention.end).trim() : '';
      // rust-analyzer has the spaces around an operator refer to its method too.
      if (!target || target.kind === 'File' || spelled === '') continue;
      const isCall = isCallable(target.kind) && (!/\w/.test(spelled) || this.isCalled(mention));
      this.useAt(
        owner,
        target,
        mention.start,
        mention.role ?? (isCall ? 'call' : isClassLike(target.kind) ? 'type' : 'read'),
      );
    }
  }

  private targetOf({ symbol, isDefinition, start }: Mention): Identity | undefined {
    const target = this.innerAt(symbol, start) ?? this.project.targetOf(symbol, this.outline);
    const isItsDeclaration = isDefinition && this.outline.byName.get(start)?.node === target;
    return isItsDeclaration || target === this.outline.file ? undefined : target;
  }

  /** Of the declarations in functions that share a symbol, the one whose function is around a place. */
  private innerAt(symbol: string, offset: number): Identity | undefined {
    const namesakes = this.outline.inner.get(symbol);
    const [line] = namesakes ? this.source.lines.at(offset) : [0];
    return namesakes?.findLast(
      ({ parent }) => parent?.node.span && parent.node.span[0] <= line && line <= parent.node.span[2],
    )?.node;
  }

  private isCalled({ end }: Stretch): boolean {
    return /^(![[{]|(!|::<[^()]*>)?\((?!\.\.\.\)))/.test(this.source.lines.text.slice(end, end + 200));
  }

  private useAt(owner: GraphNode, target: Identity, offset: number, role: Role): void {
    // A module that only qualifies a name was loaded by its import.
    if (target.kind === 'File' && !role.startsWith('import') && role !== 'read') return;
    for (const each of [target, ...this.project.besides(target)]) {
      const own =
        each.kind === 'Property' && target.kind === 'Method'
          ? target.name.startsWith('set')
            ? 'write'
            : 'read'
          : role;
      if (this.isNew(offset, each.id)) this.graph.use(owner.id, each, [...this.source.lines.at(offset), own]);
    }
  }

  private useUnknown(owner: GraphNode, { start, end }: Stretch, role: Role, declared?: string): void {
    const { lines } = this.source;
    const name = declared ?? lines.text.slice(start, end);
    if (!IDENTIFIER.test(name) || !this.isNew(start, '')) return;
    const others = role === 'call' && rulesOf(owner.file).ignoresCase ? this.project.aliases.inAnyCase(name) : [];
    for (const each of new Set([name, ...others])) this.graph.useUnknown(owner.id, each, [...lines.at(start), role]);
  }

  private isNew(offset: number, target: string): boolean {
    return this.sites.size < this.sites.add(`${offset} ${target}`).size;
  }

  private builtin(name: string): Identity {
    const library = this.outline.file.detail as string;
    return {
      id: externalId('Function', `${library}\0${name}`),
      kind: 'Function',
      name,
      fqn: name,
      file: null,
      package: library,
    };
  }
}
