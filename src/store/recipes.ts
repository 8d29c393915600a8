import { LodeError } from '../core/errors.ts';
import type { NodeId } from '../core/graph/model.ts';
import { type DatasetKey, visibility } from './catalog.ts';
import { statement, statementsIn } from './statements.ts';

/** One of `cypher/query/recipes`, with its parameters written in, so that it runs as it is in any client. */
export function recipeText(name: string, dataset: DatasetKey, snapshot: number, id: NodeId | undefined): string {
  const names = statementsIn('query/recipes').map((each) => each.slice('query/recipes/'.length));
  if (!names.includes(name))
    throw new LodeError('BAD_INPUT', `"${name.slice(0, 100)}" is not a recipe. Those are ${names.join(', ')}.`);
  const text = statement(`query/recipes/${name}`, '', Boolean(dataset.base)).trim();
  if (text.includes('$id') !== (id !== undefined))
    throw new LodeError('BAD_INPUT', `The recipe ${name} ${id === undefined ? 'needs a' : 'takes no'} symbol.`);
  const values: Record<string, unknown> = { ...visibility(dataset, snapshot), project: dataset.project, id };
  // Cypher reads JSON's strings. A backslash stands alone, as Cypher may take one before a `u` for an escape.
  const literal = (value: unknown): string =>
    typeof value === 'string'
      ? value
          .split('\\')
          .map((piece) => JSON.stringify(piece))
          .join(' + "\\\\" + ')
      : String(value);
  return text.replace(/\$(\w+)/g, (_, parameter: string) => literal(values[parameter]));
}
