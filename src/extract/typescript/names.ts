import * as ts from 'typescript/ast';
import { type APIRequestGenerator, CheckFlags, type Symbol as TsSymbol } from 'typescript/sync';
import type { Outline } from './outline.ts';
import type { CheckedProgram } from './program.ts';
import { type Survey, surveyNames } from './survey.ts';
import { isMemberName, isModule, nameText, takenKey } from './syntax.ts';
import { type Declared, type Meaning, NOTHING, type Target, type Targets } from './targets.ts';

const K = ts.SyntaxKind;
const BUILT_IN = new Set(['undefined', 'arguments', 'globalThis', 'require', 'module', 'exports', 'const']);

/** What each name in one file refers to. The checker is asked about the whole file in a few trips. */
export class Names {
  private readonly symbols = new Map<ts.Node, TsSymbol | undefined>();
  private readonly plain: Survey['plain'];
  private readonly bindings = new Map<ts.Node, Target>();
  private readonly globals = new Map<string, Declared>();

  constructor(
    private readonly program: CheckedProgram,
    private readonly targets: Targets,
    source: ts.SourceFile,
    statements: readonly ts.Statement[],
    outline: Outline,
  ) {
    if (!isModule(source) && !source.isDeclarationFile) {
      const isGlobal = ({ parent, kind, detail }: Outline['file']): boolean =>
        parent === outline.file.id && kind !== 'Interface' && kind !== 'Method' && detail !== 'namespace';
      for (const node of outline.nodes.filter(isGlobal)) this.globals.set(node.name, node);
    }
    const survey = surveyNames(statements, outline);
    this.plain = survey.plain;
    this.prefetch(survey);
  }

  symbolAt(name: ts.Node): TsSymbol | undefined {
    if (!this.symbols.has(name)) this.symbols.set(name, this.program.checker.getSymbolAtLocation(name));
    return this.symbols.get(name);
  }

  targetOf(name: ts.Node, meaning: Meaning): Target {
    const plain = this.plain.get(name);
    if (plain) return plain;
    const symbol = this.symbolAt(name);
    const isLexical = name.kind === K.Identifier && !isMemberName(name);
    // For a type that it cannot find, the checker gives a stand-in or nothing, depending on what it has checked so far.
    const isFound = symbol && !(symbol.checkFlags & CheckFlags.Unresolved);
    if (isFound && (symbol.declarations.length > 0 || !isLexical)) {
      const target = this.targets.of(symbol, meaning);
      return isLexical && this.globals.size > 0 ? ownGlobal(target, nameText(name), this.globals) : target;
    }
    const text = nameText(name);
    return text === '' || (isLexical && BUILT_IN.has(text)) ? NOTHING : { nodes: [], unknown: text };
  }

  /** The property that an element of an object pattern takes. */
  takenBy(element: ts.BindingElement): Target {
    return this.bindings.get(element) ?? NOTHING;
  }

  /** The same in a pattern that is assigned to, as in `({ save } = cache)`. Those are too rare to ask about ahead. */
  assignedFrom(pattern: ts.ObjectLiteralExpression, key: ts.Node): Target {
    const { checker } = this.program;
    const type = checker.getTypeOfAssignmentPattern(pattern);
    return type ? this.targets.ofProperty(type, checker.getPropertyOfType(type, nameText(key)), key) : NOTHING;
  }

  private prefetch({ questions, shorthands, patterns }: Survey): void {
    const { checker } = this.program;
    const found = questions.length > 0 ? checker.getSymbolAtLocation(questions.map(([first]) => first)) : [];
    questions.forEach((names, at) => {
      for (const name of names) this.symbols.set(name, found[at]);
    });
    const values = this.program.batch(shorthands.map((node) => checker.getShorthandAssignmentValueSymbol.gen(node)));
    for (const [at, { name }] of shorthands.entries()) this.symbols.set(name, values[at]);
    this.targets.prefetch([...found, ...values]);
    this.prefetchBindings(patterns);
  }

  private prefetchBindings(patterns: ts.ObjectBindingPattern[]): void {
    const { program, targets, bindings } = this;
    const types = patterns.length > 0 ? program.checker.getTypeAtLocation(patterns) : [];
    program.batch(
      types.flatMap((type, at) =>
        (patterns[at] as ts.ObjectBindingPattern).elements.map(function* (element): APIRequestGenerator<void> {
          const key = takenKey(element);
          if (!key) return;
          const property = yield* program.checker.getPropertyOfType.gen(type, nameText(key));
          bindings.set(element, targets.ofProperty(type, property, key));
        }),
      ),
    );
  }
}

/** The declaration at the top of this script, where another script declares a global of the same name. */
function ownGlobal(target: Target, name: string, own: ReadonlyMap<string, Declared>): Target {
  const mine = own.get(name);
  return mine && target.nodes.length > 0 && target.nodes.every(({ file }) => file !== mine.file)
    ? { nodes: [mine] }
    : target;
}
