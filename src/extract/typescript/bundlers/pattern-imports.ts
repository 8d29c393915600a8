import * as ts from 'typescript/ast';
import { distinctById, remembered } from '../../../core/collections.ts';
import { fileIdentity } from '../../../core/graph/ids.ts';
import type { GraphNode } from '../../../core/graph/model.ts';
import type { FileContext } from '../context.ts';
import { nameText, referringName, takenKey } from '../syntax.ts';
import type { Declared, Target } from '../targets.ts';
import { LoadedValues } from './loaded.ts';
import { PATTERN_IMPORT, type Pattern, patternOf } from './patterns.ts';

/** Records what one file imports by patterns, and finds the exports that it then takes from those modules. */
export class PatternImports {
  private readonly hasAny: boolean;
  private readonly patterns = new Map<ts.Node, Pattern | undefined>();
  private readonly values = new LoadedValues(
    (call) => this.patternAt(call),
    (name) => this.declarationOf(name),
  );

  constructor(private readonly context: FileContext) {
    this.hasAny = PATTERN_IMPORT.test(context.source.text);
  }

  /** Does nothing for any other call. */
  record(owner: GraphNode, call: ts.Node): void {
    const { context } = this;
    const pattern = this.hasAny ? this.patternAt(call) : undefined;
    if (!pattern) return;
    const { at, scripts, picked, wrappers } = pattern;
    const files = { nodes: scripts.map((script) => fileIdentity(context.program.host.sources.relative(script))) };
    context.use(owner, files, at, 'import');
    if (picked) context.use(owner, { nodes: this.exportsOf(pattern, picked) }, at, 'read');
    // Whoever is handed the table may take any export. A computed specifier is a possible use of those as it is.
    else if (wrappers.length > 0) context.use(owner, files, at, 'read');
  }

  /** What a name refers to by its type, with the exports that it stands for where it is taken from such a module. */
  added(name: ts.Node, target: Target): Target {
    const nodes = this.hasAny ? this.exportsAt(name) : [];
    return nodes.length === 0 ? target : { nodes: distinctById([...target.nodes, ...nodes]), local: target.local };
  }

  private exportsAt(name: ts.Node): Declared[] {
    const { parent } = name;
    const isMember =
      referringName(parent) === name && (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent));
    const element = isMember || ts.isBindingElement(parent) ? parent : this.declarationOf(name);
    const key = isMember ? name : element && ts.isBindingElement(element) ? takenKey(element) : undefined;
    const holder = isMember ? parent.expression : key ? element?.parent.parent : name;
    const pattern = holder && this.values.patternBehind(holder);
    // A pattern that picks an export gives that in place of the module.
    const exported = pattern?.picked === undefined ? key && nameText(key) : key ? undefined : pattern.picked;
    return pattern && exported !== undefined ? this.exportsOf(pattern, exported) : [];
  }

  private exportsOf({ scripts }: Pattern, name: string): Declared[] {
    const { program, targets } = this.context;
    return scripts.flatMap((script) => {
      const file = program.host.sources.relative(script);
      const reader = program.readerOf(file);
      const module = reader.moduleOf(file);
      const symbol = module && reader.checker.getMemberInModuleExports(module, name);
      return symbol ? targets.in(reader).of(symbol, 'value').nodes : [];
    });
  }

  private patternAt(call: ts.Node): Pattern | undefined {
    return remembered(this.patterns, call, () => patternOf(call, this.context.program.host));
  }

  private declarationOf(name: ts.Node): ts.Node | undefined {
    const { names, source, program } = this.context;
    if (!ts.isIdentifier(name)) return undefined;
    const { local } = names.targetOf(name, 'value');
    const [handle] = local ? [] : (names.symbolAt(name)?.declarations ?? []);
    return handle?.path === program.host.api.getCanonicalFileName(source.fileName) ? handle.resolve() : local;
  }
}
