import * as ts from 'typescript/ast';
import { CheckFlags, type Symbol as TsSymbol } from 'typescript/sync';
import { slices } from '../../core/collections.ts';
import type { Outline } from './outline.ts';
import type { CheckedProgram } from './program.ts';
import { narrowed, type Survey, surveyNames } from './survey.ts';
import { isMemberName, isModule, nameText } from './syntax.ts';
import { type Declared, type Meaning, NOTHING, type Target, type Targets } from './targets.ts';

const K = ts.SyntaxKind;
const BUILT_IN = new Set(['undefined', 'arguments', 'globalThis', 'require', 'module', 'exports', 'const']);
/** Bounds one answer, in which a member of a union lists every declaration each time that it is named. */
const MAX_NAMES = 500;
const CHAINS = new Set([K.PropertyAccessExpression, K.ElementAccessExpression, K.CallExpression, K.NonNullExpression]);
const LITERAL_PARTS = new Set([
  K.ObjectLiteralExpression,
  K.ArrayLiteralExpression,
  K.PropertyAssignment,
  K.ShorthandPropertyAssignment,
]);

/** What each name in one file refers to. The checker is asked about the whole file in a few trips. */
export class Names {
  private readonly symbols = new Map<ts.Node, TsSymbol | undefined>();
  private readonly plain: Survey['plain'];
  /**
   * The expressions that start with a name which is declared nowhere, as `expect(a).toBe` does without its package. They
   * are `any`, and the checker is not asked: at each one it would compare every name in scope, to suggest a spelling.
   */
  private readonly unknown = new Set<ts.Node>();
  private readonly globals = new Map<string, Declared>();

  constructor(
    private readonly program: CheckedProgram,
    private readonly targets: Targets,
    source: ts.SourceFile,
    statements: readonly ts.Statement[],
    outline: Outline,
    /** Picks the names that are worth asking about, if not all are. */
    isWanted?: (name: ts.Node) => boolean,
  ) {
    if (!isModule(source) && !source.isDeclarationFile) {
      const isGlobal = ({ parent, kind, detail }: Outline['file']): boolean =>
        parent === outline.file.id &&
        kind !== 'Interface' &&
        kind !== 'Method' &&
        !['namespace', 'suite', 'test'].includes(detail ?? '');
      for (const node of outline.nodes.filter(isGlobal)) this.globals.set(node.name, node);
    }
    const survey = surveyNames(statements, outline);
    this.plain = survey.plain;
    this.prefetch(isWanted ? narrowed(survey, isWanted) : survey);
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

  isUnknown(expression: ts.Node): boolean {
    return this.unknown.has(expression);
  }

  /** Whether an expression is an argument of such a call, or a part of a literal that is, so that no type is expected of it. */
  isGivenToUnknown(expression: ts.Node): boolean {
    if (this.unknown.size === 0) return false;
    let { parent } = expression;
    while (LITERAL_PARTS.has(parent.kind)) parent = parent.parent;
    return parent.kind === K.CallExpression && this.unknown.has(parent);
  }

  /** The property that a key takes in a pattern that is assigned to, as in `({ save } = cache)`. Those are too rare to ask about ahead. */
  assignedFrom(pattern: ts.ObjectLiteralExpression, key: ts.Node): Target {
    const { checker } = this.program;
    const type = checker.getTypeOfAssignmentPattern(pattern);
    return type ? this.targets.ofProperty(type, checker.getPropertyOfType(type, nameText(key)), key) : NOTHING;
  }

  private prefetch({ questions, members, shorthands, patterns }: Survey): void {
    const { checker } = this.program;
    const found = this.ask(questions.map(([first]) => first));
    questions.forEach((names, at) => {
      for (const name of names) this.symbols.set(name, found[at]);
      if (!found[at]) for (const name of names) this.addUnknown(name);
    });
    const known = members.filter((name) => !this.unknown.has(name.parent));
    const properties = this.ask(known);
    for (const [at, name] of known.entries()) this.symbols.set(name, properties[at]);
    const values = this.program.batch(shorthands.map((node) => checker.getShorthandAssignmentValueSymbol.gen(node)));
    for (const [at, { name }] of shorthands.entries()) this.symbols.set(name, values[at]);
    this.targets.prefetch([...found, ...properties, ...values]);
    this.targets.prefetchBindings(patterns);
  }

  private ask(names: ts.Node[]): (TsSymbol | undefined)[] {
    return [...slices(names, MAX_NAMES)].flatMap((some) => this.program.checker.getSymbolAtLocation(some));
  }

  private addUnknown(name: ts.Node): void {
    if (!ts.isIdentifier(name) || BUILT_IN.has(name.text)) return;
    for (let node: ts.Node = name; isHeadOf(node.parent, node); node = node.parent) {
      this.unknown.add(node.parent);
      if (ts.isPropertyAccessExpression(node.parent)) this.symbols.set(node.parent.name, undefined);
    }
  }
}

function isHeadOf(whole: ts.Node, part: ts.Node): boolean {
  return CHAINS.has(whole.kind) && (whole as ts.CallExpression).expression === part;
}

/** The declaration at the top of this script, where another script declares a global of the same name. */
function ownGlobal(target: Target, name: string, own: ReadonlyMap<string, Declared>): Target {
  const mine = own.get(name);
  return mine && target.nodes.length > 0 && target.nodes.every(({ file }) => file !== mine.file)
    ? { nodes: [mine] }
    : target;
}
