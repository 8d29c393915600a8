import type { Tool as Listed, ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { LodeError } from '../../core/errors.ts';
import type { Arguments, Call } from './call.ts';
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
    parse(given, name = described.name, takes = Object.keys(input)) {
      const { args, ignored } = forgive(given, properties as Record<string, Property>);
      const { data, error } = schema.safeParse(args, {
        error: ({ input }) => (input === undefined ? 'It is required' : undefined),
      });
      if (!error) return { args: data as Arguments, ignored };
      const problems = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`);
      throw new LodeError('BAD_INPUT', `${problems.join(' ')} ${name} takes ${takes.join(', ')}.`);
    },
    run: run as Tool['run'],
  };
}

export interface Tool {
  listed: Listed;
  /** `name` and `takes` are what an error says of the tool. */
  parse(given: Record<string, unknown>, name?: string, takes?: string[]): { args: Arguments; ignored: string[] };
  run(args: Arguments, call: Call): Promise<Reply>;
}

/** Some of a tool's actions, as a tool of their own. */
interface Part extends Pick<Listed, 'name' | 'description' | 'annotations'> {
  actions: string[];
  /** The arguments that the remaining actions have no use for. */
  takes: string[];
  /** Those that they use too. */
  shares?: string[];
}

/**
 * A client asks its user for approval by tool and not by action, so harmless actions are listed apart from those that
 * delete. The whole comes last, and lists only what is left. It still runs every action, and a part runs only its own.
 */
export function split(whole: Tool, ...parts: Part[]): Tool[] {
  const { action, ...others } = whole.listed.inputSchema.properties as Record<string, Property>;
  const schemaOf = (actions: string[], isTaken: (name: string) => boolean): Listed['inputSchema'] => ({
    type: 'object',
    properties: Object.fromEntries(
      Object.entries({ action: { ...action, enum: actions }, ...others }).filter(([name]) => isTaken(name)),
    ),
    ...(isTaken('action') && { required: ['action'] }),
  });
  const tools = parts.map(({ actions, takes, shares = [], ...described }): Tool => {
    const isImplied = actions.length === 1;
    const names = [...(isImplied ? [] : ['action']), ...takes, ...shares];
    return {
      listed: { ...described, inputSchema: schemaOf(actions, (name) => names.includes(name)) },
      parse(given) {
        const parsed = whole.parse(isImplied ? { action: actions[0], ...given } : given, described.name, names);
        if (actions.includes(parsed.args.action as string)) return parsed;
        throw new LodeError('BAD_INPUT', `${described.name} has only the actions ${actions.join(', ')}.`);
      },
      run: whole.run,
    };
  });
  const left = action?.enum?.filter((name) => !parts.some(({ actions }) => actions.includes(name))) ?? [];
  const inputSchema = schemaOf(left, (name) => !parts.some(({ takes }) => takes.includes(name)));
  return [...tools, { ...whole, listed: { ...whole.listed, inputSchema } }];
}

export const text = (description?: string): z.ZodOptional<z.ZodString> =>
  (description ? z.string().describe(description) : z.string()).optional();

export const READ_ONLY: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };

/** What every reading tool takes. */
export const READING = {
  at: text('Snapshot, time or git ref'),
  path: text('Only this file or folder'),
  maxTokens: z.int().min(1).optional(),
  // A reply that is cut says how to use these two.
  list: text(),
  offset: z.int().min(0).max(50_000).optional(),
};

/** What those that list code take. */
export const LISTING = { ...READING, excludeTests: z.boolean().optional() };

/** For those that can read the other projects too. */
export const across = z.boolean().describe('All repositories').optional();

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
