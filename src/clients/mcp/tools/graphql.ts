import { z } from 'zod';
import { LodeError } from '../../../core/errors.ts';
import { errorOf } from '../../shared/api.ts';
import type { Call } from '../call.ts';
import { CHARS_PER_TOKEN, clip, type List, type Reply } from '../fit.ts';
import { DescribeTypeDocument, type DescribeTypeQuery, type TypeNameFragment } from '../generated/operations.ts';
import { oneLine } from '../rows.ts';
import { READ_ONLY, READING, text, tool } from '../tool.ts';

/** Kept free for the note on what was cut. */
const NOTE_CHARS = 300;

/** A type at any depth of its wrapping in lists and non-nulls. */
type TypeRef = TypeNameFragment & { ofType?: TypeRef | null };

type TypeField = NonNullable<NonNullable<DescribeTypeQuery['type']>['fields']>[number];
/** A field, an argument or an enum's value, each of which has only some of these keys. */
type Field = Pick<TypeField, 'name'> & Partial<TypeField & TypeField['args'][number]>;

const { at, maxTokens, offset } = READING;

export const graphql = tool({
  name: 'graphql',
  description:
    'Runs a read-only GraphQL query, for what no other tool asks. Without a query it describes a type of the schema.',
  annotations: READ_ONLY,
  input: {
    query: text(),
    variables: z.looseObject({}).optional(),
    type: text('Default: Query'),
    at,
    maxTokens,
    offset,
  },
  run: ({ query, variables = {}, type = 'Query' }, call) =>
    query === undefined ? describe(type, call) : run(query, variables, call),
});

async function run(query: string, variables: object, call: Call): Promise<Reply> {
  await refuseWrites(query);
  const { data, errors = [] } = await call.post(query, variables);
  const [error] = errors.map(errorOf);
  if (error && !data) {
    if (error.code !== 'BAD_INPUT') throw error;
    const problems = errors.map(({ message }) => message).join('\n');
    throw new LodeError('BAD_INPUT', `${problems}\nCall graphql with type and no query to see a type's fields.`);
  }
  const reply = error ? { data, errors } : { data };
  const whole = jsonOf(reply);
  if (whole.length <= call.budget) return { head: [whole] };

  // Shorter arrays keep it JSON, where a shorter text would not.
  const cutTo = (most: number): string =>
    jsonOf(reply, (_, value) => (Array.isArray(value) ? value.slice(0, most) : value));
  let [low, high] = [1, call.budget];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (cutTo(middle).length <= call.budget - NOTE_CHARS) low = middle;
    else high = middle - 1;
  }
  const needs = Math.ceil(whole.length / CHARS_PER_TOKEN);
  return {
    head: [cutTo(low)],
    closing: `Arrays are cut to their first ${low}. For all, repeat with maxTokens: ${needs}, or page with the fields' limit and offset.`,
  };
}

/** JSON leaves some control characters as they are, and the escape that a reply gives those would not be JSON. */
function jsonOf(value: unknown, replacer?: (key: string, value: unknown) => unknown): string {
  return JSON.stringify(value, replacer).replace(/\p{Cc}/gu, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

/** A client may run a read-only tool without asking its user, and `remove` deletes a project. */
async function refuseWrites(query: string): Promise<void> {
  const { parse, Kind } = await import('graphql');
  let definitions: ReturnType<typeof parse>['definitions'];
  try {
    ({ definitions } = parse(query));
  } catch (error) {
    throw new LodeError('BAD_INPUT', clip((error as Error).message, 300));
  }
  if (definitions.some((each) => each.kind === Kind.OPERATION_DEFINITION && each.operation !== 'query'))
    throw new LodeError(
      'REFUSED',
      'graphql only reads. The tools index, snapshot, remember, memory and session make changes.',
    );
}

/** Most fields of `Query` end with these. */
const COMMON_ARGUMENTS = /(, (kind|path|excludeTests|across|limit|offset): \w+!?( = \w+)?)+/g;

async function describe(name: string, call: Call): Promise<Reply> {
  const { type, schema } = await (await call.api()).ask(DescribeTypeDocument, { name });
  if (!type) {
    const names = schema.types.flatMap((each) => each.name ?? []).filter((each) => !each.startsWith('__'));
    return { head: [`The schema has no type ${clip(name, 60)}. It has: ${names.join(', ')}`] };
  }
  const fields = type.fields ?? type.inputFields ?? type.enumValues ?? [];
  const described = (field: Field): string =>
    field.description ? `${fieldText(field)} # ${oneLine(field.description)}` : fieldText(field);
  const brief = (field: Field): string =>
    described({ ...field, description: field.description?.split(/(?<=\.)\s/, 1)[0] ?? null }).replace(
      COMMON_ARGUMENTS,
      ', …',
    );
  const list: List<Field> = {
    name: 'fields',
    title: 'Fields',
    total: fields.length,
    entries: fields,
    levels: [
      { lines: (entries) => entries.map(described) },
      { lacks: 'common arguments and details', lines: (entries) => entries.map(brief) },
      { lacks: 'descriptions', lines: (entries) => entries.map(fieldText) },
    ],
  };
  return {
    head: [type.description ? `${name}: ${oneLine(type.description)}` : name],
    lists: [list],
    notes: ['Repeat with type: "Symbol", or any other type named here. A query needs no @scope.'],
  };
}

function fieldText({ name, args = [], type, defaultValue }: Field): string {
  const given = args.length > 0 ? `(${args.map(fieldText).join(', ')})` : '';
  return `${name}${given}${type ? `: ${typeText(type)}` : ''}${defaultValue ? ` = ${defaultValue}` : ''}`;
}

function typeText({ kind, name, ofType }: TypeRef): string {
  if (!ofType) return name ?? '';
  return kind === 'LIST' ? `[${typeText(ofType)}]` : `${typeText(ofType)}!`;
}
