import { type Tool as Listed, ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import { LodeError } from '../../core/errors.ts';
import { thisRelease } from '../../core/host/package.ts';
import { safe } from '../../core/wording.ts';
import { answer } from './answer.ts';
import type { Connection } from './connection.ts';
import { clip } from './fit.ts';
import { Roots } from './roots.ts';
import type { Tool } from './tool.ts';
import { CHOOSING, TOOLS } from './tools/all.ts';

const INSTRUCTIONS = `Lodegraph answers questions about this project's code from the compiler's view of it, so it tells \
same-named symbols apart where grep cannot. Start with overview. Use search to find a symbol, context before you edit one, \
trace for its relations, rename to rename it, and impact before or after a change. A symbol is save, Cache.save, src/cache.ts:Cache.save, src/cache.ts or \
src/cache.ts:12. The project is indexed on first use. Each reply ends with its snapshot, and with any gap that could \
make it incomplete.`;

const { version } = thisRelease();

/** A connection that one call may use. */
export interface Loan {
  connection: Connection;
  /** Gives the handle for later calls, if this one made a choice that they should follow. */
  end(): string | undefined;
}

/** The server of a client that stays: over stdio, or in a session over HTTP. */
export function createServer(connection: Connection): Server {
  const server = serverOf(TOOLS.map(({ listed }) => listed));
  const roots = new Roots(server, connection);
  server.setRequestHandler('tools/call', ({ params }, { mcpReq: request }) => {
    const tool = toolNamed(params.name);
    return (
      roots.question(request) ??
      answer(tool, params.arguments ?? {}, { connection, request, roots: () => roots.of(request) })
    );
  });
  server.setNotificationHandler('notifications/roots/list_changed', () => roots.onChanged());
  server.onclose = () => connection.holds.close();
  return server;
}

/** The server of one request without a session. Each tool also takes a `handle`, which stands in for one. */
export function createStatelessServer(lend: (handle: string | undefined, mayChoose: boolean) => Promise<Loan>): Server {
  const server = serverOf(TOOLS.map(({ listed }) => withHandle(listed)));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq: request }) => {
    const tool = toolNamed(params.name);
    const { handle, ...given } = params.arguments ?? {};
    let loan: Loan;
    try {
      loan = await lend(handle ? String(handle) : undefined, CHOOSING.includes(params.name));
    } catch (error) {
      if (!(error instanceof LodeError)) throw error;
      return { content: [{ type: 'text', text: error.message }], isError: true };
    }
    const { connection, end } = loan;
    const roots = new Roots(server, connection);
    const question = roots.question(request);
    if (question) {
      end();
      return question;
    }
    const notes = (): string[] => {
      const next = end();
      return next ? [`For this to last, add handle: "${next}" to every later call.`] : [];
    };
    return answer(tool, given, { connection, request, roots: () => roots.of(request), notes });
  });
  return server;
}

/** The SDK's McpServer would refuse the loose arguments that `tool` forgives. */
function serverOf(tools: Listed[]): Server {
  const server = new Server(
    { name: 'lodegraph', version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler('tools/list', () => ({ tools }));
  return server;
}

function toolNamed(name: string): Tool {
  const tool = TOOLS.find(({ listed }) => listed.name === name);
  if (tool) return tool;
  const names = TOOLS.map(({ listed }) => listed.name).join(', ');
  const message = `There is no tool ${safe(clip(name, 60))}. The tools are ${names}.`;
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

function withHandle({ inputSchema, ...listed }: Listed): Listed {
  const properties = { ...inputSchema.properties, handle: { type: 'string' } };
  return { ...listed, inputSchema: { ...inputSchema, properties } };
}
