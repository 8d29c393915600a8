import { append, countLeading } from '../../core/collections.ts';
import type { FileGraphBuilder } from '../../core/graph/builder.ts';
import type { Identity, NodeId, Range } from '../../core/graph/model.ts';
import type { CallRecord, CallsData, CallsLocation, Occurrence, ValueRecord } from '../formats/scip.ts';
import { isInvocation } from '../kloc/own/format.ts';
import { cut } from '../text.ts';
import { compareStarts, DEFINITION } from './documents.ts';
import type { Hierarchy } from './hierarchy.ts';
import type { Declaration, Outline } from './outline.ts';
import type { Invocations } from './references.ts';
import type { Symbols } from './symbols.ts';
import type { Types } from './types.ts';

const MAX_EXPRESSION = 1000;
const MAX_DETAIL = 50;
const MAX_POSITION = 10_000;
const OPERATOR_NAMES = new Map([
  ['coalesce', '??'],
  ['ternary', '?:'],
  ['ternary_full', '?:'],
  ['match', 'match'],
  ['access_array', '[]'],
]);

/** Turns one file's records of calls data into Calls and Values. */
export class CallsMapper {
  readonly invocations: Invocations = new Map();
  /** The links of `a->b()->c()` share an id, and come innermost first. An id means the latest link so far. */
  private readonly results = new Map<string, NodeId>();
  private readonly recorded = new Map<string, NodeId>();
  private readonly values = new Map<string, NodeId>();
  private readonly variables = new Map<NodeId, string>();
  private readonly records = new Map<string, ValueRecord>();
  private readonly unclaimed = new Map<string, Occurrence[]>();

  constructor(
    private readonly graph: FileGraphBuilder,
    private readonly symbols: Symbols,
    private readonly hierarchy: Hierarchy,
    private readonly outline: Outline,
    private readonly types: Types,
  ) {}

  run({ calls, values }: CallsData): void {
    for (const occurrence of this.outline.document.occurrences) {
      const target =
        occurrence.roles & DEFINITION ? undefined : this.hierarchy.targetOf(occurrence.symbol, this.outline);
      if (target) append(this.unclaimed, target.id, occurrence);
    }
    for (const record of values) if (record.kind !== 'result' && !this.records.has(record.id)) this.addValue(record);
    for (const record of calls) this.addCall(record);
    for (const [id, { sourceCall, sourceValue }] of this.records) {
      const source = this.results.get(sourceCall ?? '') ?? this.valueOf(sourceValue);
      if (source) this.graph.link('assigned_from', this.values.get(id) as NodeId, source);
    }
  }

  private addValue(record: ValueRecord): void {
    const { graph, outline } = this;
    const { kind, symbol = '', id } = record;
    const variable = kind === 'parameter' || kind === 'local' ? /\$[^$()@]*(?=\)$|@\d+$)/.exec(symbol)?.[0] : undefined;
    const constant = kind === 'constant' ? this.symbols.nodeOf(symbol, outline) : undefined;
    const owner = outline.ownerAt([record.line - 1, record.column]);
    const range = this.rangeAt(record, (variable ?? '').length);
    // The parameter of a closure lies in the same owner, and is none of its Arguments.
    const argument =
      kind === 'parameter' && !/anon-func-\d+\(\)\.\([^()]*\)$/.test(symbol)
        ? owner.children.find(({ node }) => node.kind === 'Argument' && node.name === variable)
        : undefined;
    const { type, nodes } = this.types.ofValue(record.type);
    const name = variable ?? constant?.name ?? `(${kind})`;
    const value = graph.addBodyNode(owner.node.id, 'Value', name, {
      detail: cut(kind, MAX_DETAIL),
      range,
      span: range,
      position: argument?.node.position,
      type,
      // That of a local is outside SCIP's grammar, so it is not parsed.
      symbol: symbol ? cut(symbol.replace(/^(\S+ \S+ \S+) \S+ /, '$1 . '), MAX_EXPRESSION) : undefined,
    });
    for (const node of nodes) graph.link('type_of', value, node);
    if (constant) graph.link('assigned_from', value, constant);
    const promoted =
      argument && owner.parent?.children.find(({ node, at }) => node.kind === 'Property' && at === argument.at);
    if (promoted) graph.link('assigned_from', promoted.node.id, value);
    if (variable) this.variables.set(value, variable);
    this.values.set(id, value);
    this.records.set(id, record);
  }

  private addCall(record: CallRecord): void {
    const { graph, outline } = this;
    const { id, kind } = record;
    const receiver = this.valueOf(record.receiver);
    const passed = record.arguments.map(({ value }) => this.valueOf(value));
    // A record may be repeated. One with the same receiver and arguments is the same call. Variables count by name,
    // as the repeat in `foreach ($node->children as $node)` points at the new `$node`.
    const inputs = [receiver, ...passed].map((value) => value && (this.variables.get(value) ?? value));
    const key = `${id} ${kind} ${record.callee} ${inputs}`;
    const repeated = this.recorded.get(key);
    if (repeated) {
      this.results.set(id, repeated);
      return;
    }

    const owner = outline.ownerAt([record.line - 1, record.column]);
    const { callee, named } = this.calleeOf(record);
    const occurrence = named === undefined ? undefined : this.claim(named, record, owner);
    if (occurrence && isInvocation('Call', kind))
      this.invocations.set(occurrence, {
        runs: kind === 'constructor' && callee?.kind === 'Method' ? callee : undefined,
      });
    const start = this.rangeAt(record, 0);
    const range = occurrence ? outline.document.range(occurrence.range) : start;
    const span: Range = [start[0], start[1], range[2], range[3]];
    const name =
      kind === 'constructor'
        ? '__construct'
        : (OPERATOR_NAMES.get(kind) ?? callee?.name.replace(/^\$/, '') ?? '(call)');
    const isOutside = !callee || callee.file === null || (callee.kind !== 'Method' && callee.kind !== 'Function');
    const texts = byPosition(record, ({ expression }) => expression && cut(expression, MAX_EXPRESSION));
    const parameters = isOutside
      ? byPosition(record, ({ parameter }) => parameter && /\(([^()]+)\)$/.exec(parameter)?.[1]?.toWellFormed())
      : undefined;
    const call = graph.addBodyNode(owner.node.id, 'Call', name, {
      detail: cut(kind, MAX_DETAIL),
      range,
      span,
      arguments: texts,
      parameters,
    });
    const { type, nodes } = this.types.ofValue(record.returnType);
    const result = graph.addResult(owner.node.id, call, { range, span, type });
    for (const node of nodes) graph.link('type_of', result, node);
    if (callee) graph.link('calls', call, callee);
    if (receiver) graph.link('receiver', call, receiver);
    record.arguments.forEach(({ position }, at) => {
      if (passed[at]) graph.link('argument', call, passed[at], position);
    });
    this.results.set(id, result);
    this.recorded.set(key, result);
  }

  /** What really runs, and what the source names for it. */
  private calleeOf({ callee: symbol, kind }: CallRecord): { callee?: Identity; named?: Identity } {
    const { symbols, outline } = this;
    const [, owner, member] = /^(.*#)([^#]+?)(?:\(\))?\.?$/.exec(symbol) ?? [];
    const declared = symbols.declarationOf(symbol, outline) ?? symbols.declarationOf(`${symbol}.`, outline);
    const holder = declared || !owner ? undefined : symbols.declarationOf(owner, outline);
    // `new Child` names `Child#__construct()` whether or not Child declares one.
    const inherited = holder && member ? this.hierarchy.memberOf(holder, member) : undefined;
    const fallback =
      kind === 'constructor' && owner && (holder || !symbols.parse(symbol))
        ? symbols.nodeOf(owner, outline)
        : symbols.nodeOf(symbol, outline);
    const callee = (declared ?? inherited)?.node ?? fallback;
    return { callee, named: kind === 'constructor' && owner ? symbols.nodeOf(owner, outline) : callee };
  }

  /** The first reference to a node from the call's start on that no other call has taken. */
  private claim({ id }: Identity, { line, column }: CallsLocation, owner: Declaration): Occurrence | undefined {
    const same = this.unclaimed.get(id) ?? [];
    const at = countLeading(same, ({ range }) => compareStarts(range, [line - 1, column]) < 0);
    const found = same[at];
    return found && this.outline.ownerAt(found.range) === owner ? same.splice(at, 1)[0] : undefined;
  }

  /** A result's id is its call's, which starts where its first receiver does, so results come first. */
  private valueOf(id: string | undefined): NodeId | undefined {
    return id === undefined ? undefined : (this.results.get(id) ?? this.values.get(id));
  }

  private rangeAt({ line, column }: CallsLocation, length: number): Range {
    const start = this.outline.document.column(line - 1, column);
    return [line, start, line, start + length];
  }
}

function byPosition(
  record: CallRecord,
  textOf: (argument: CallRecord['arguments'][number]) => string | undefined,
): string[] | undefined {
  const texts: string[] = [];
  for (const argument of record.arguments) {
    const text = argument.position < MAX_POSITION ? textOf(argument) : undefined;
    if (text) texts[argument.position] = text;
  }
  return texts.length > 0 ? Array.from(texts, (text) => text ?? '') : undefined;
}
