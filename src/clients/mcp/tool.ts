import type { Tool as Listed, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { LodeError } from '../../core/errors.ts';
import { type Arguments, type Call, DEFAULT_MAX_TOKENS } from './call.ts';
import type { Reply } from './fit.ts';

/** Makes a tool of its arguments' schemas and of what it does with them. */
export function tool<Shape extends z.ZodRawShape>({
  input,
  run,
  ...described
}: {
  name: string;
  description: string;
  annotations: ToolAnnotations;
  input: Shape;
  run(args: z.output<z.ZodObject<Shape>>, call: Call): Promise<Reply>;
}): Tool {
  const schema = z.object(input);
  const { properties, required } = z.toJSONSchema(schema, {
    io: 'input',
    override: dropBounds,
  }) as Listed['inputSchema'];
  return {
    listed: { ...described, inputSchema: { type: 'object', properties, required } },
    parse(given) {
      const { args, ignored } = forgive(given, properties as Record<string, Property>);
      const { data, error } = schema.safeParse(args, {
        error: ({ input }) => (input === undefined ? 'It is required' : undefined),
      });
      if (!error) return { args: data as Arguments, ignored };
      const problems = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`);
      throw new LodeError(
        'BAD_INPUT',
        `${problems.join(' ')} ${described.name} takes ${Object.keys(input).join(', ')}.`,
      );
    },
    run: run as Tool['run'],
  };
}

export interface Tool {
  listed: Listed;
  parse(given: Record<string, unknown>): { args: Arguments; ignored: string[] };
  run(args: Arguments, call: Call): Promise<Reply>;
}

export const text = (description?: string): z.ZodOptional<z.ZodString> =>
  (description ? z.string().describe(description) : z.string()).optional();

export const READ_ONLY: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };

/** What every reading tool takes. */
export const READING = {
  at: text('Snapshot number, time (14:30, 2h) or git ref'),
  path: text('Only this file, folder or package'),
  maxTokens: z.int().min(1).default(DEFAULT_MAX_TOKENS),
  list: text('To continue a cut reply'),
  offset: z.int().min(0).max(50_000).optional(),
};

/** An argument that only some of a tool's actions need. */
export function needed<Value>(value: Value | undefined, name: string, by: string): Value {
  if (value === undefined) throw new LodeError('BAD_INPUT', `${by} needs ${name}.`);
  return value;
}

interface Property {
  type?: string | string[];
  enum?: string[];
}

/** They cost the model tokens in every conversation, and an argument beyond them gets a clear reply. */
function dropBounds({ jsonSchema }: { jsonSchema: { minimum?: number; maximum?: number } }): void {
  delete jsonSchema.minimum;
  delete jsonSchema.maximum;
}

/** Takes arguments as models send them: null for none, `max_tokens`, `symbol` for `symbols`, "2" for 2 and 2 for "2". */
function forgive(
  given: Record<string, unknown>,
  properties: Record<string, Property>,
): { args: Record<string, unknown>; ignored: string[] } {
  const args: Record<string, unknown> = {};
  const ignored: string[] = [];
  for (const [key, value] of Object.entries(given)) {
    if (value === null || value === '' || (Array.isArray(value) && value.length === 0)) continue;
    const name = Object.keys(properties).find((known) => stem(known) === stem(key));
    if (name === undefined) ignored.push(key);
    else args[name] = converted(value, properties[name] as Property);
  }
  return { args, ignored };
}

function converted(value: unknown, { type, enum: choices }: Property): unknown {
  if (type === 'array') {
    const parsed = typeof value === 'string' && /^\s*\[\s*"/.test(value) ? json(value) : value;
    return typeof parsed === 'string' ? parsed.split(',').map((part) => part.trim()) : parsed;
  }
  if (Array.isArray(value) && value.length === 1) return converted(value[0], { type, enum: choices });
  if (type === 'string') {
    const word = typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
    return (typeof word === 'string' && choices?.find((choice) => stem(choice) === stem(word))) || word;
  }
  // A commit's hash must not be read as a number.
  const isText = type === undefined || Array.isArray(type) ? value !== 'true' && value !== 'false' : false;
  return typeof value === 'string' && !isText ? json(value) : value;
}

function stem(word: string): string {
  return word.toLowerCase().replace(/[-_ ]|s$/g, '');
}

function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
