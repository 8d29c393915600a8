import type { FileGraphBuilder } from '../../../core/graph/builder.ts';
import type { NodeId } from '../../../core/graph/model.ts';
import { spelledType } from '../../scip/types.ts';
import { cut } from '../../text.ts';
import * as field from '../own/fields.ts';
import { type Item, type ItemFile, isBody, targetsOf } from './items.ts';

const MAX_DETAIL = 50;
const MAX_EXPRESSION = 1000;
/** A list of texts is as long as its last position, so a wild one must not size it. */
const MAX_POSITION = 256;

/** Adds a file's Calls and Values, each Call with its result. */
export function addBodies(graph: FileGraphBuilder, { items }: ItemFile): void {
  for (const call of items.filter(({ kind }) => kind === 'Call')) addCall(graph, call);
  for (const value of items.filter((item) => isBody(item) && !item.bodyId)) {
    const { name, detail, range, position } = value;
    value.bodyId = graph.addBodyNode(ownerOf(value), 'Value', name, {
      detail: detail && cut(detail, MAX_DETAIL),
      range,
      span: range,
      position,
      type: typeOf(value),
    });
  }
}

function addCall(graph: FileGraphBuilder, call: Item): void {
  const { name, detail, range, span = range } = call;
  const hasArguments = targetsOf(call, 'calls').some(({ kind }) => kind === 'Method' || kind === 'Function');
  call.bodyId = graph.addBodyNode(ownerOf(call), 'Call', name.replace(/\(\)$/, ''), {
    detail: detail && cut(detail, MAX_DETAIL),
    range,
    span,
    arguments: byPosition(call, 'expression'),
    parameters: hasArguments
      ? undefined
      : byPosition(call, 'parameter')?.map((fqn) => fqn.slice(fqn.lastIndexOf('.') + 1)),
  });
  const result = targetsOf(call, 'produces').find(
    ({ kind, detail, path, bodyId }) => kind === 'Value' && detail === 'result' && path === call.path && !bodyId,
  );
  if (result) result.bodyId = graph.addResult(ownerOf(call), call.bodyId, { range, span, type: typeOf(result) });
}

function ownerOf({ parent }: Item): NodeId {
  return parent?.node?.id as NodeId;
}

/** One key of a Call's `argument` edges. */
function byPosition({ edges }: Item, key: string): string[] | undefined {
  const texts: string[] = [];
  for (const { type, row } of edges) {
    if (type !== 'argument' || !row[key]) continue;
    const position = field.count(row.position ?? 0, "an argument's position");
    if (position < MAX_POSITION) texts[position] ??= cut(field.text(row[key], `an argument's ${key}`), MAX_EXPRESSION);
  }
  return texts.length > 0 ? Array.from(texts, (text) => text ?? '') : undefined;
}

function typeOf({ typeSymbol }: Item): string | undefined {
  return typeSymbol ? spelledType(typeSymbol) : undefined;
}
