import { serveStdio as serve } from '@modelcontextprotocol/server/stdio';
import { connect, runningService } from '../service/connect.ts';
import { Connection, type Setting } from './connection.ts';
import { folderOf } from './roots.ts';
import type { Names } from './scopes.ts';
import { createServer } from './server.ts';

/** `lode mcp`. It looks for the service only when a tool is called. */
export async function serveStdio(options: Names & { watch: boolean; folder?: string }): Promise<void> {
  const { project, dataset, watch } = options;
  // A client that does not know the variable for its folder passes its name on, and may still have roots.
  const folder = options.folder && folderOf(options.folder);
  if (folder) process.chdir(folder);
  const setting: Setting = {
    names: { project, dataset },
    hasFolder: true,
    hasDisk: true,
    watch,
    connect,
    running: runningService,
    log: (message) => process.stderr.write(`${message}\n`),
  };
  // An index run would keep the process alive after the end of its input.
  const exit = (): void => void setImmediate(() => process.stdout.write('', () => process.exit()));
  process.stdin.on('end', exit).on('error', exit);
  serve(() => createServer(new Connection(setting)));
}
