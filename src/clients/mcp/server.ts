import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  RootsListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { LodeError, messageOf } from '../../core/errors.ts';
import { thisRelease } from '../../core/host/package.ts';
import { setting } from '../../core/settings.ts';
import { within } from '../../core/timing.ts';
import { detailsOf } from '../shared/api.ts';
import { type Arguments, Call, DEFAULT_MAX_TOKENS } from './call.ts';
import { Connection, type Extra, type Setting } from './connection.ts';
import { clip, fitted, type Reply } from './fit.ts';
import type { Tool } from './tool.ts';
import { context } from './tools/context.ts';
import { graphql } from './tools/graphql.ts';
import { impact } from './tools/impact.ts';
import { memory } from './tools/memory.ts';
import { autoScope, index } from './tools/scope.ts';
import { search } from './tools/search.ts';
import { session } from './tools/session.ts';
import { snapshot } from './tools/snapshot.ts';
import { trace } from './tools/trace.ts';
import { forTools, replyToMiss } from './wording.ts';

const TOOLS = [search, context, trace, impact, snapshot, memory, session, autoScope, index, graphql];

const INSTRUCTIONS = `Lodegraph answers questions about this project's code from the compiler's view of it, so it tells \
same-named symbols apart where grep cannot. Use search to find a symbol, context before you edit one, trace for its \
relations, and impact before or after a change. A symbol is save, Cache.save, src/cache.ts:Cache.save, src/cache.ts or \
src/cache.ts:12. The project is indexed on first use. Each reply ends with its snapshot, and with any gap that could \
make it incomplete.`;

const PROGRESS_MS = 500;

const { version } = thisRelease();

/** The server of one client. The SDK's McpServer would refuse the loose arguments that `tool` forgives. */
export function createServer(setting: Setting): { server: Server; connection: Connection } {
  const server = new Server(
    { name: 'lodegraph', version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const connection = new Connection(setting, () => server.getClientCapabilities()?.roots !== undefined);
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS.map(({ listed }) => listed) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => {
    const tool = TOOLS.find(({ listed }) => listed.name === params.name);
    if (tool) return answer(tool, params.arguments ?? {}, connection, extra);
    const names = TOOLS.map(({ listed }) => listed.name).join(', ');
    throw new McpError(ErrorCode.InvalidParams, `There is no tool ${clip(params.name, 60)}. The tools are ${names}.`);
  });
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => connection.onRootsChanged());
  server.onclose = () => connection.holds.close();
  return { server, connection };
}

async function answer(
  tool: Tool,
  given: Record<string, unknown>,
  connection: Connection,
  extra: Extra,
): Promise<CallToolResult> {
  let args: Arguments = { maxTokens: Number(given.maxTokens) >= 1 ? Number(given.maxTokens) : undefined };
  let call: Call | undefined;
  let reply: Reply;
  let isError = false;
  try {
    const parsed = tool.parse(given);
    args = parsed.args;
    call = new Call(connection, args, extra);
    if (parsed.ignored.length > 0) call.notes.add(`Ignored, as unknown: ${clip(parsed.ignored.join(', '), 100)}.`);
    reply = await patiently(tool.run(args, call), call, extra);
  } catch (error) {
    if (!(error instanceof LodeError)) connection.setting.log(`${tool.listed.name} failed: ${(error as Error)?.stack}`);
    const miss = error instanceof LodeError ? replyToMiss(error) : undefined;
    const meta = error instanceof LodeError ? detailsOf(error).meta : undefined;
    reply = { ...(miss ?? { head: [forTools(messageOf(error))] }), closing: meta && call?.closing(meta) };
    isError = !miss;
  }
  const { maxTokens = DEFAULT_MAX_TOKENS, list, offset } = args;
  const notes = [...(reply.notes ?? []), ...(call?.notes ?? [])];
  const text = fitted({ ...reply, notes }, reply.lists ? { maxTokens, list, offset } : { maxTokens });
  return { content: [{ type: 'text', text }], ...(isError && { isError }) };
}

/** Reports progress while a call waits, and answers for it if that takes too long. The work goes on. */
async function patiently(work: Promise<Reply>, call: Call, extra: Extra): Promise<Reply> {
  const progressToken = extra._meta?.progressToken;
  const waitMs = setting('LODE_MCP_WAIT_MS');
  let progress = 0;
  let isAsking = false;
  const timer = setInterval(async () => {
    if (progressToken === undefined || extra.signal.aborted || isAsking) return;
    isAsking = true;
    const message = await call.progress();
    isAsking = false;
    if (message === undefined || call.isOver) return;
    const params = { progressToken, progress: ++progress, message };
    await extra.sendNotification({ method: 'notifications/progress', params }).catch(() => {});
  }, PROGRESS_MS);
  const reply = await within(waitMs, work).finally(() => {
    call.isOver = true;
    clearInterval(timer);
  });
  if (reply) return reply;
  const step = await call.progress();
  const text = step
    ? `${step.replace(/[.…]$/, '')}. That goes on: repeat this call, and it waits again.`
    : `No answer came within ${waitMs / 1000} s. Repeat this call, or narrow it with path or depth.`;
  return { head: [text] };
}
