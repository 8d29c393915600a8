import { errorCode, LodeError } from '../../core/errors.ts';
import { counted } from '../../core/wording.ts';
import { detailsOf } from '../shared/api.ts';
import type { Arguments, Call } from './call.ts';
import { clip, type Reply } from './fit.ts';
import { NamesakesDocument } from './generated/operations.ts';
import { placeOf } from './rows.ts';
import type { Tool } from './tool.ts';
import { map } from './tools/overview.ts';

const NAMING = ['symbol', 'symbols', 'to', 'near', 'about'];
const MAX_OTHERS = 8;

/** Runs a tool. One that only reads takes an ambiguous name for the likeliest symbol, and `context` takes a folder too. */
export async function runLeniently(tool: Tool, args: Arguments, call: Call): Promise<Reply> {
  try {
    return await tool.run(args, call);
  } catch (error) {
    if (!(error instanceof LodeError) || !tool.listed.annotations?.readOnlyHint) throw error;
    const { query, folder } = detailsOf(error);
    if (folder !== undefined && tool.listed.name === 'context') return map({ path: folder }, call);
    const isNamed = NAMING.flatMap((name) => args[name]).includes(query);
    const choice = error.code === 'AMBIGUOUS' && query && isNamed ? await likeliest(query, args, call) : undefined;
    if (!choice) throw error;
    const chosen = (value: unknown): unknown =>
      Array.isArray(value) ? value.map(chosen) : value === query ? choice.id : value;
    const reply = await runLeniently(
      tool,
      { ...args, ...Object.fromEntries(NAMING.map((name) => [name, chosen(args[name])])) },
      call,
    );
    return { ...reply, head: [choice.line, ...reply.head] };
  }
}

/** The most used one outside tests, and a line that names the others. */
async function likeliest(
  symbol: string,
  { kind }: Arguments,
  call: Call,
): Promise<{ id: string; line: string } | undefined> {
  // With `across`, the name may be another project's.
  const found = await call
    .read(NamesakesDocument, { symbol, kind: kind as string | undefined })
    .catch((error) => (errorCode(error) === 'NOT_FOUND' ? undefined : Promise.reject(error)));
  if (!found) return undefined;
  const { resolve, outsideTests } = found;
  const ranked = [outsideTests, resolve].flatMap(({ items }) =>
    items.toSorted((a, b) => b.users.total - a.users.total || Number(b.exported) - Number(a.exported)),
  );
  const [first, ...others] = new Map(ranked.map((each) => [each.id, each])).values();
  // Of more than were read, the likeliest may be any.
  if (!first || outsideTests.total > outsideTests.items.length) return undefined;
  const isShared = (fqn: string): boolean => [first, ...others].filter((each) => each.fqn === fqn).length > 1;
  const names = others
    .slice(0, MAX_OTHERS)
    .map((each) => (isShared(each.fqn) ? `${each.id} (${each.kind}, ${placeOf(each)})` : each.fqn));
  const more = resolve.total - 1 - names.length;
  const rest = [...names, ...(more > 0 ? [`${more} more`] : [])].join(', ');
  return {
    id: first.id,
    line: `${clip(JSON.stringify(symbol), 100)} names ${counted(resolve.total, 'symbol')}. This is about the most used, ${first.fqn}, and not about: ${rest}.`,
  };
}
