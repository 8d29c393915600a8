import type { FileGraphBuilder } from '../../core/graph/builder.ts';
import type { Identity, Role } from '../../core/graph/model.ts';
import type { Occurrence } from '../formats/scip.ts';
import { compareStarts, DEFINITION, IMPORT, WRITE } from './documents.ts';
import type { Hierarchy } from './hierarchy.ts';
import { isCallable, isClassLike } from './kinds.ts';
import { isWithin, type Outline } from './outline.ts';
import type { Symbols } from './symbols.ts';

const IMPORT_LINE = /^\s*(import|from|(pub(\([^)]*\))? )?use)\b|^\s*export\s+(type\s+)?[{*]/;

/** What calls data adds to an occurrence: that it is a call, and for `new X`, of which constructor. */
export type Invocations = Map<Occurrence, { runs?: Identity }>;

/** Turns a file's references into `uses` edges. */
export function recordReferences(
  graph: FileGraphBuilder,
  symbols: Symbols,
  hierarchy: Hierarchy,
  outline: Outline,
  invocations: Invocations,
): void {
  const { document } = outline;
  const firstLine = outline.declarations.reduce(
    (line, { node }) => Math.min(line, node.span?.[0] ?? line),
    Number.POSITIVE_INFINITY,
  );
  let seen: Identity[] = [];
  let previous: Occurrence | undefined;
  for (const occurrence of document.occurrences) {
    const { symbol, range, roles } = occurrence;
    const target = roles & DEFINITION ? undefined : hierarchy.targetOf(symbol, outline);
    if (!target) continue;
    const owner = outline.ownerAt(range);
    // A parameter's own function uses it as a Value. Only a named argument refers to it from outside.
    if (target.kind === 'Argument' && isWithin(owner, symbols.declarationWith(target)?.parent)) continue;
    if (!previous || compareStarts(previous.range, range) !== 0) seen = [];
    previous = occurrence;
    if (seen.some(({ id }) => id === target.id) || (target.id === outline.file.node.id && owner === outline.file))
      continue;
    seen.push(target);

    const invocation = invocations.get(occurrence);
    // Without the text, what is named above a file's first declaration is taken to be imported.
    const isImport =
      owner === outline.file &&
      outline.dialect.ignoresSources &&
      range[0] + 1 < firstLine &&
      firstLine !== Number.POSITIVE_INFINITY;
    const role = invocation ? 'call' : isImport ? 'import' : roleOf(occurrence, target, outline);
    if (!role) continue;
    const [line, column] = document.range(range);
    graph.use(owner.node.id, target, [line, column, role]);
    const also = invocation
      ? invocation.runs
      : role === 'call'
        ? hierarchy.alsoCalled(target, outline.dialect)
        : undefined;
    if (also) graph.use(owner.node.id, also, [line, column, role]);
  }
}

/** Few indexers say what a reference does, so the text around it is asked where there is any. */
function roleOf(
  { range, roles }: Occurrence,
  { kind, name }: Identity,
  { document, dialect }: Outline,
): Role | undefined {
  if (roles & IMPORT || kind === 'File') return 'import';
  if (roles & WRITE) return 'write';
  if (name === 'constructor' && kind === 'Method') return 'call';
  const text = dialect.ignoresSources ? undefined : document.around(range);
  if (!text) return isCallable(kind) ? 'call' : isClassLike(kind) ? 'type' : 'read';
  if (IMPORT_LINE.test(text.before)) return 'import';
  const isCalled = /^!?\s*(\?\.|(::)?<[^()]*>)?\s*\(/.test(text.after);
  if (isClassLike(kind))
    return isCalled && !/\bclass\s/.test(text.before) ? 'call' : /^(\.|::)/.test(text.after) ? 'qualifier' : 'type';
  // An indexer may have an operator, and the spaces around it, refer to its method.
  if (isCallable(kind) && !/\w/.test(text.name)) return text.name.trim() === '' ? undefined : 'call';
  if (isCalled) return 'call';
  return /^\s*([-+*/|&]?=(?![=>]))/.test(text.after) && kind !== 'Argument' ? 'write' : 'read';
}
