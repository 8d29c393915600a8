import path from 'node:path';
import { lodeHome } from '../base/home.ts';
import { serviceStatus } from '../service/status.ts';
import { localToken } from '../service/token.ts';
import type { GlobalOptions } from './client.ts';
import { print, progress, table } from './output.ts';

export async function serve(options: GlobalOptions & { port?: number }): Promise<void> {
  const { runService } = await import('../service/run.ts');
  const { url, browserUrl, stopped } = await runService({ port: options.port, onProgress: progress.step });
  progress.clear();
  print(options, { running: true, pid: process.pid, url, browserUrl }, () => [
    'The service is running. Ctrl-C stops it.',
    ...addresses(url, browserUrl),
  ]);
  await stopped;
  // An extraction thread may still be inside a call to the compiler.
  process.exit();
}

export async function stop(options: GlobalOptions): Promise<void> {
  const { stopService } = await import('../service/stop.ts');
  const wasRunning = await stopService();
  print(options, await serviceStatus(), () => [wasRunning ? 'Stopped.' : 'The service is not running.']);
}

export async function status(options: GlobalOptions): Promise<void> {
  const found = await serviceStatus();
  const { running, pid, url, browserUrl } = found;
  print(options, found, () =>
    running
      ? [`The service is running, as process ${pid}.`, ...(url ? addresses(url, browserUrl) : [])]
      : ['The service is not running. The next command that needs it starts it.'],
  );
}

export function token(options: GlobalOptions): void {
  const token = localToken();
  print(options, { token }, () => [token]);
}

export function addresses(url: string, browserUrl: string | null): string[] {
  const rows = [['GraphQL', `${url}/graphql`, '(`lode token` prints the token)']];
  if (browserUrl)
    rows.push(['Neo4j Browser', browserUrl, `(user neo4j, password in ${path.join(lodeHome(), 'neo4j', 'password')})`]);
  return table(rows.map(([name, address, note]) => [name as string, `${address}  ${note}`]));
}
