import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { connect, runningService } from '../service/connect.ts';
import type { Names } from './scopes.ts';
import { createServer } from './server.ts';

/** `lode mcp`. It looks for the service only when a tool is called. */
export async function serveStdio({ project, dataset, watch }: Names & { watch: boolean }): Promise<void> {
  const { server } = createServer({
    names: { project, dataset },
    hasFolder: true,
    hasDisk: true,
    watch,
    connect: (onProgress) => connect({ onProgress }),
    running: runningService,
    log: (message) => process.stderr.write(`${message}\n`),
  });
  // The SDK does not notice the end of its input, and a watch or an index run would keep the process alive.
  const exit = (): void => void setImmediate(() => process.stdout.write('', () => process.exit()));
  const transport = new StdioServerTransport();
  transport.onclose = exit;
  process.stdin.on('end', exit).on('error', exit);
  await server.connect(transport);
}
