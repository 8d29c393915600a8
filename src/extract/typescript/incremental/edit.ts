import * as ts from 'typescript/ast';
import { digest } from '../../../core/graph/ids.ts';
import { Lines } from '../../../core/graph/lines.ts';
import type { Outline } from '../outline.ts';
import type { CheckedProgram } from '../program.ts';
import { type Callable, hasModifier, indexOf, isInJavaScript, isModule } from '../syntax.ts';
import { aliasesOf } from './aliases.ts';
import { fingerprintOf, resultsOf } from './fingerprint.ts';
import { EXPORTS, type Name } from './names.ts';
import {
  assignedIn,
  type Definition,
  declaredBy,
  definitionOf,
  directivesOf,
  hasSealedBody,
  isCalledLater,
  isOnlyAliases,
} from './statements.ts';

/** The ways in which a JavaScript function's body declares something outside it, or changes its own parameters. */
const DECLARES =
  /\bthis\s*(\.\s*#?[\w$]+|\[[^\]\n]*\])\s*(\|\||&&|\?\?)?=(?!=)|\b(exports|prototype|arguments|defineProperty)\b|@(typedef|callback|import)\b/;
const PRAGMA = /@jsx\w*\s+\S+/g;

/** What an edit of one file did to the meaning of its names. */
export interface Edit {
  changed: Name[];
  /** As they were, the statements that kept their meaning on the assumption that all else did. */
  equivalent: Definition[];
  /** The indexes of the statements that have only moved up or down. */
  untouched: Set<number>;
  /** Whether that rests on what these programs infer, which others may not. */
  isInferred: boolean;
  isGlobal: boolean;
}

/** Compares a file in two programs, statement by statement. An edit inside a function nearly always changes no name. */
export function compareVersions(name: string, earlier: CheckedProgram, later: CheckedProgram): Edit {
  const [before, after] = [new Version(earlier, name), new Version(later, name)];
  const edit: Edit = { changed: [], equivalent: [], untouched: new Set(), isInferred: false, isGlobal: false };
  let hasNewFlow = false;
  const change = (statement: ts.Statement): void => {
    const { defines, runs, isGlobal } = definitionOf(statement);
    // `ranBefore` stands only for the statements that declare nothing.
    hasNewFlow ||= runs && declaredBy(statement).length > 0;
    edit.changed.push(...defines);
    edit.isGlobal ||= isGlobal;
  };
  if (before.globalReach !== after.globalReach) return { ...edit, isGlobal: true };
  const isAlike = before.mode === after.mode;
  if (!isAlike) edit.changed.push(EXPORTS);

  for (const [one, other] of [
    [before, after],
    [after, before],
  ] as const)
    for (const [key, to] of one.aliases) if (!other.aliases.has(key)) edit.changed.push(to);

  // Whether a `let` is ever assigned decides how its type narrows in other functions.
  const reassignable = new Set([...before.reassignable, ...after.reassignable]);
  const compareAssigned = (...statements: (TopStatement | undefined)[]): void => {
    const [one = [], other = []] = statements.map((each) => each && assignedIn(each.statement, reassignable));
    if (String(one) !== String(other)) edit.changed.push(...one, ...other);
  };
  let furthest = -1;
  for (const [key, now] of after.statements) {
    const then = before.statements.get(key);
    before.statements.delete(key);
    const isInPlace = isAlike && then !== undefined && then.place > furthest && then.ranBefore === now.ranBefore;
    furthest = Math.max(furthest, then?.place ?? -1);
    if (isInPlace && then.text === now.text && then.ids === now.ids) {
      if (before.leadOf(then.statement) === after.leadOf(now.statement)) edit.untouched.add(indexOf(now.statement));
      continue;
    }
    compareAssigned(then, now);
    const sameness = isInPlace && meansTheSame([before, then], [after, now]);
    edit.isInferred ||= sameness === 'as inferred';
    if (then && sameness) edit.equivalent.push(definitionOf(then.statement));
    else for (const { statement } of then ? [then, now] : [now]) change(statement);
  }
  for (const gone of before.statements.values()) {
    compareAssigned(gone);
    change(gone.statement);
  }
  if (hasNewFlow) for (const { statement } of after.statements.values()) change(statement);
  return edit;
}

/** A statement at the top of a file. */
interface TopStatement {
  statement: ts.Statement;
  place: number;
  text: string;
  /** Of the declarations in it. A namesake in another statement can change them. */
  ids: string;
  /** Stands for the statements above it that run. */
  ranBefore: string;
}

class Version {
  readonly outline: Outline;
  /** By a key that pairs each with its counterpart in the other version. */
  readonly statements = new Map<string, TopStatement>();
  readonly aliases = new Map<string, Name>();
  readonly reassignable: Name[] = [];
  /** How the file bears on those that do not import it. */
  readonly globalReach: string;
  /** How all of its statements are read. */
  readonly mode: string;
  private readonly lines: Lines;

  constructor(
    readonly program: CheckedProgram,
    name: string,
  ) {
    const source = program.source(name);
    this.outline = program.outline(name);
    this.lines = new Lines(source.text);
    this.globalReach = JSON.stringify([isModule(source), directivesOf(source)]);
    // Any of these stops a declaration file from exporting what it does not mark.
    const listsExports = (each: ts.Statement): boolean =>
      ts.isExportDeclaration(each) || ts.isExportAssignment(each) || hasModifier(each, ts.ModifierFlags.Default);
    this.mode = JSON.stringify([
      source.externalModuleIndicator !== undefined,
      source.isDeclarationFile && source.statements.some(listsExports),
      source.text.match(PRAGMA),
    ]);
    const counts = new Map<string, number>();
    let ranBefore = '';
    let stars = 0;
    for (const [place, statement] of [...source.statements].entries()) {
      // The first `export *` wins a name that several have.
      for (const alias of aliasesOf(statement))
        this.aliases.set(JSON.stringify([alias, alias.to === EXPORTS && stars++]), alias.to);
      const ids = String(this.outline.byStatement.get(indexOf(statement))?.map(({ id }) => id));
      if (isOnlyAliases(statement)) continue;
      const names = declaredBy(statement);
      const label = names.length > 0 ? `${statement.kind} ${names}` : skeletonOf(statement, this.outline).digest;
      const count = counts.get(label) ?? 0;
      counts.set(label, count + 1);
      this.statements.set(`${label} ${count}`, { statement, place, text: textOf(statement), ids, ranBefore });
      if (names.length === 0) ranBefore = digest(ranBefore + label);
      this.reassignable.push(...reassignableIn(statement));
    }
  }

  /** A statement's column, and the comments before it. */
  leadOf(statement: ts.Statement): string {
    const start = statement.getStart();
    return `${this.lines.at(start)[1]} ${this.lines.text.slice(statement.pos, start)}`;
  }
}

/** Whether two versions of a statement differ only in bodies that no type outside them is changed by. */
function meansTheSame(
  [before, then]: [Version, TopStatement],
  [after, now]: [Version, TopStatement],
): false | 'as written' | 'as inferred' {
  const [old, fresh] = [skeletonOf(then.statement, before.outline), skeletonOf(now.statement, after.outline)];
  const assigned = ({ statement }: TopStatement): string => String(assignedIn(statement, fresh.reassignable));
  if (old.digest !== fresh.digest || assigned(then) !== assigned(now)) return false;
  let sameness: ReturnType<typeof meansTheSame> = 'as written';
  for (const [at, callable] of fresh.functions.entries()) {
    const earlier = old.functions[at] as Callable;
    const texts = [earlier, callable].map(({ body }) => textOf(body as ts.Node));
    // What a nameless function declares is numbered together with what its neighbours do.
    const keepsIds = then.ids === now.ids || after.outline.declared.has(indexOf(callable));
    if (hasSealedBody(callable) || (texts[0] === texts[1] && keepsIds)) continue;
    const [was, is] = [skeletonOf(earlier, before.outline, true), skeletonOf(callable, after.outline, true)];
    if (keepsIds && was.digest === is.digest) continue;
    if (isInJavaScript(callable) ? texts.some((text) => DECLARES.test(text)) : ts.isConstructorDeclaration(callable))
      return false;
    if (ts.isConstructorDeclaration(callable)) continue;
    const returned = fingerprintOf(after.program, callable);
    if (returned === undefined || returned !== fingerprintOf(before.program, earlier)) return false;
    // If it gives nothing, no program's options have a say in its type.
    if (resultsOf(earlier).length + resultsOf(callable).length > 0) sameness = 'as inferred';
  }
  return sameness;
}

/** A statement without the bodies of its outermost functions, unless it `isWhole`, and in TypeScript without most comments and layout. */
function skeletonOf(
  statement: ts.Node,
  { declared }: Outline,
  isWhole = false,
): { digest: string; functions: Callable[]; reassignable: Set<Name> } {
  const { text } = statement.getSourceFile();
  const keepsComments = isInJavaScript(statement);
  const functions: Callable[] = [];
  const reassignable = new Set<Name>();
  const pieces: (string | number)[] = [];
  let at = statement.pos;
  const copyTo = (end: number): void => {
    if (end > at) pieces.push(text.slice(at, end).trim());
    at = Math.max(at, end);
  };
  function visit(node: ts.Node): void {
    copyTo(node.pos);
    if (!isWhole && (node.parent as Callable).body === node && isCalledLater(node.parent)) {
      pieces.push(functions.push(node.parent));
      at = Math.max(at, node.end);
      return;
    }
    if (!keepsComments) at = Math.max(at, node.getStart());
    pieces.push(node.kind, declared.get(indexOf(node))?.id ?? '');
    for (const name of node === statement ? [] : reassignableIn(node)) reassignable.add(name);
    node.forEachChild(visit);
    copyTo(node.end);
    pieces.push(')');
  }
  visit(statement);
  return { digest: digest(JSON.stringify(pieces)), functions, reassignable };
}

function reassignableIn(node: ts.Node): Name[] {
  return ts.isVariableStatement(node) && node.declarationList.flags & ts.NodeFlags.Let ? declaredBy(node) : [];
}

/** JavaScript's types are in the comments above. */
function textOf(node: ts.Node): string {
  return node.getSourceFile().text.slice(isInJavaScript(node) ? node.pos : node.getStart(), node.end);
}
