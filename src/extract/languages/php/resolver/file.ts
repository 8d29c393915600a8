import type { Stretch } from '../../../syntax/mentions.ts';
import type { Node, Tree } from '../../tree.ts';
import { taggedMembersIn, tagsIn } from '../docblock.ts';
import { importsIn, namespaceAt } from '../namespaces.ts';
import { docOf, isName, lastName, nameOfClass, parametersOf, parentsOf, variableOf } from '../nodes.ts';
import { Body, type Tools } from './body.ts';
import { referInComments, referInDocblock } from './comments.ts';
import { scopeOfClass } from './declarations.ts';
import { type ClassInfo, type FileDeclarations, type Member, methodKey, type Typed } from './model.ts';
import { Occurrences } from './occurrences.ts';
import { scopeAt, signatureOf } from './signatures.ts';
import type { TypeScope } from './type-reader.ts';
import { objectOf, type Type } from './types.ts';

/** The class that some code is written in. */
export interface Home {
  info: ClassInfo;
  scope: TypeScope;
  /** That of `$this`. */
  self: Type;
}

/** Resolves the names of one file. It reads the declarations, and has a `Body` follow the code in each. */
export class FileResolver {
  readonly occurrences = new Occurrences();
  /** Whether a closure that has been read takes a parameter by reference, which its type does not tell. */
  hasClosureWithReference = false;

  constructor(
    readonly tools: Tools,
    private readonly tree: Tree,
    private readonly declarations: FileDeclarations,
  ) {}

  run(): void {
    const { root } = this.tree;
    referInComments(this.tree, this.tools.codebase, this.occurrences);
    new Body(this, scopeAt(root)).script(root);
  }

  import(statement: Node): void {
    for (const { kind, fqn, name } of importsIn(statement)) {
      const found = this.tools.codebase.named(kind, [fqn]);
      if (found) this.occurrences.refer(name, [found.symbol]);
    }
  }

  /** Defines what is declared at a name, if anything is. */
  define(name: Stretch | undefined, home?: Home): void {
    const declared = name && (this.declarations.places.get(name.start) as Member | undefined);
    if (!name || !declared) return;
    const isMethod = declared.symbol.endsWith(').');
    const key = isMethod ? methodKey(declared.name) : declared.name;
    const canOverride = home && !declared.isPrivate && (isMethod || key.startsWith('$'));
    const overridden = canOverride ? this.tools.members.overriddenBy(home.info, key, declared) : [];
    this.occurrences.define(
      name,
      declared.symbol,
      overridden.map(({ symbol }) => symbol),
      this.classesIn(declared),
    );
  }

  /** The symbols of the classes that a docblock gives as a type. */
  classesIn({ doc = [] }: Typed): string[] {
    return doc.flatMap((atom) => {
      if (atom.is === 'all') return this.classesIn({ doc: atom.parts.flat() });
      return atom.is === 'object' ? (this.tools.codebase.classNamed(atom.name)?.symbol ?? []) : [];
    });
  }

  function(node: Node, home?: Home): void {
    const name = node.get('name');
    const declared = name && (this.declarations.places.get(name.start) as Member | undefined);
    const signature = signatureOf(node, home?.scope ?? scopeAt(node));
    this.define(name, home);
    const inherited = home && declared && this.tools.members.of(home.info, methodKey(declared.name));
    const { parameters } = inherited && inherited.member === declared ? inherited.typed : signature;
    const body = new Body(this, signature.scope, home);
    for (const [at, parameter] of parametersOf(node).entries()) {
      const variable = variableOf(parameter) as Node;
      if (parameter.type === 'property_promotion_parameter') this.define(variable, home);
      else if (declared)
        body.variables.define(
          variable,
          `${declared.symbol}(${variable.text})`,
          this.classesIn(signature.parameters[at] ?? {}),
        );
    }
    if (home) referInDocblock(docOf(node), home.info, this.tools.members, this.occurrences);
    body.callable(node, parameters);
  }

  class(node: Node): ClassInfo | undefined {
    const name = nameOfClass(node);
    const info = name && (this.declarations.places.get(name.start) as ClassInfo | undefined);
    if (!name || !info) return undefined;
    this.occurrences.define(name, info.symbol);
    const home = {
      info,
      scope: scopeOfClass(node, info.name).scope,
      self: objectOf(
        info.name,
        info.templates.map((each) => [each]),
      ),
    };
    const body = new Body(this, home.scope, home);
    for (const parent of parentsOf(node)) body.expressions.className(parent.name);
    for (const { name: own, at } of taggedMembersIn(tagsIn(docOf(node))))
      this.define({ start: at, end: at + own.length }, home);
    body.expressions.all(node.all('attributes'));
    for (const member of node.get('body')?.children ?? []) this.member(member, home, body);
    return info;
  }

  private member(node: Node, home: Home, body: Body): void {
    if (node.type === 'method_declaration') this.function(node, home);
    else if (node.type === 'use_declaration') this.adaptations(node, home);
    else if (node.type === 'enum_case') {
      this.define(node.get('name'));
      body.expressions.all(node.children.filter(({ field }) => field !== 'name'));
    } else
      for (const child of node.children) {
        if (child.type.endsWith('_element')) {
          this.define(child.children[0], home);
          body.expressions.all(child.children.slice(1));
        } else if (child.type === 'property_hook_list')
          for (const hook of child.children)
            new Body(this, home.scope, home).callable(hook, signatureOf(hook, home.scope).parameters);
        else if (child.type === 'method_declaration') this.function(child, home);
        else body.expressions.of(child);
      }
  }

  /** The traits and methods that `insteadof` and `as` name. */
  private adaptations(use: Node, { info }: Home): void {
    const { codebase, members } = this.tools;
    const refer = (name: Node): ClassInfo | undefined => {
      const trait = codebase.classNamed(namespaceAt(name).classNamed(name.text));
      if (trait) this.occurrences.refer(lastName(name), [trait.symbol]);
      return trait;
    };
    for (const { type, children } of use.ofType('use_list')[0]?.children ?? []) {
      const [method, ...others] = children;
      const [trait, name = method] = method?.children ?? [];
      const losers = type === 'use_instead_of_clause' ? others.filter(isName).map(refer) : [];
      const traits = trait
        ? [refer(trait), ...losers]
        : info.parents.map((each) => (each.link === 'uses_trait' ? codebase.classNamed(each.type.name) : undefined));
      const found = traits.flatMap((each) => (each && name && members.of(each, methodKey(name.text))) ?? []);
      if (name)
        this.occurrences.refer(
          name,
          found.map(({ member }) => member.symbol),
        );
    }
  }
}
