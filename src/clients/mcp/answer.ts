import type { CallToolResult } from '@modelcontextprotocol/server';
import { LodeError, messageOf } from '../../core/errors.ts';
import { setting } from '../../core/settings.ts';
import { within } from '../../core/timing.ts';
import { safe } from '../../core/wording.ts';
import { detailsOf } from '../shared/api.ts';
import { type Arguments, Call, DEFAULT_MAX_TOKENS } from './call.ts';
import type { Connection } from './connection.ts';
import { clip, fitted, type Reply } from './fit.ts';
import { runLeniently } from './likeliest.ts';
import type { McpRequest } from './roots.ts';
import type { Tool } from './tool.ts';
import { forTools, replyToMiss } from './wording.ts';

const PROGRESS_MS = 500;

/** Who makes a call. */
export interface Asker {
  connection: Connection;
  request: McpRequest;
  roots(): Promise<string[]>;
  /** What the transport adds to the reply, once the tool has run. */
  notes?(): string[];
}

/** Runs a tool, and words what comes of it. */
export async function answer(
  tool: Tool,
  given: Record<string, unknown>,
  { connection, request, roots, notes: lastNotes }: Asker,
): Promise<CallToolResult> {
  let args: Arguments = { maxTokens: Number(given.maxTokens) >= 1 ? Number(given.maxTokens) : undefined };
  let call: Call | undefined;
  let reply: Reply;
  let isError = false;
  try {
    const parsed = tool.parse(given);
    args = parsed.args;
    call = new Call(connection, args, roots);
    if (parsed.ignored.length > 0) call.notes.add(`Ignored, as unknown: ${clip(parsed.ignored.join(', '), 100)}.`);
    reply = await patiently(runLeniently(tool, args, call), call, request);
  } catch (error) {
    if (!(error instanceof LodeError)) connection.setting.log(`${tool.listed.name} failed: ${(error as Error)?.stack}`);
    const miss = error instanceof LodeError ? replyToMiss(error) : undefined;
    const meta = error instanceof LodeError ? detailsOf(error).meta : undefined;
    reply = { ...(miss ?? { head: forTools(messageOf(error)).split('\n') }), closing: meta && call?.closing(meta) };
    isError = !miss;
  }
  const { maxTokens = DEFAULT_MAX_TOKENS, list, offset } = args;
  const notes = [...(reply.notes ?? []), ...(call?.notes ?? []), ...(lastNotes?.() ?? [])];
  const text = fitted({ ...reply, notes }, reply.lists ? { maxTokens, list, offset } : { maxTokens });
  return { content: [{ type: 'text', text }], ...(isError && { isError }) };
}

/** Reports progress while a call waits, and answers for it if that takes too long. The work goes on. */
async function patiently(work: Promise<Reply>, call: Call, request: McpRequest): Promise<Reply> {
  const progressToken = request._meta?.progressToken;
  const waitMs = setting('LODE_MCP_WAIT_MS');
  let progress = 0;
  let isAsking = false;
  const timer = setInterval(async () => {
    if (progressToken === undefined || request.signal.aborted || isAsking) return;
    isAsking = true;
    const message = await call.progress();
    isAsking = false;
    if (message === undefined || call.isOver) return;
    const params = { progressToken, progress: ++progress, message: safe(message) };
    await request.notify({ method: 'notifications/progress', params }).catch(() => {});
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
