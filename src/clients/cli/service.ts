import path from 'node:path';
import { lodeHome } from '../../core/host/home.ts';
import { setting } from '../../core/settings.ts';
import { megabytes } from '../../store/neo4j/disk.ts';
import { storeSize } from '../../store/neo4j/store-folder.ts';
import { runningService } from '../service/connect.ts';
import { serviceStatus } from '../service/health.ts';
import { Api } from '../shared/api.ts';
import { ProgressDocument, type ProgressQuery } from '../shared/generated/operations.ts';
import { workLines } from '../shared/work.ts';
import type { GlobalOptions } from './client.ts';
import { offeringDownloads } from './offer.ts';
import { print, progress, safe, table } from './output.ts';

export async function serve(options: GlobalOptions & { port?: number; host?: string; log?: boolean }): Promise<void> {
  const { runService } = await import('../service/run.ts');
  const { port, host, log } = options;
  const told = log ? { onLog: (line: string) => process.stderr.write(line) } : { onProgress: progress.step };
  const { url, browserUrl, stopped } = await offeringDownloads((env) => runService({ port, host, env, ...told }));
  progress.clear();
  print(options, { running: true, pid: process.pid, url, browserUrl }, () => [
    'The service is running. Ctrl-C stops it.',
    ...addresses({ url, browserUrl }),
    ...(host === undefined
      ? []
      : [
          `It also listens on ${host}, port ${new URL(url).port}, without TLS. \`lode token create\` makes a token for a client.`,
        ]),
  ]);
  await stopped;
  // An extraction thread may still be inside a call to the compiler.
  process.exit();
}

export async function stop(options: GlobalOptions): Promise<void> {
  const { stopService } = await import('../service/stop.ts');
  const wasRunning = await stopService(process.env, progress.step).finally(progress.clear);
  print(options, await serviceStatus(), () => [wasRunning ? 'Stopped.' : 'The service is not running.']);
}

export async function status(options: GlobalOptions): Promise<void> {
  const found = await serviceStatus();
  const { running, pid, url, browserUrl } = found;
  const storeBytes = setting('NEO4J_URI') ? null : storeSize(path.join(lodeHome(), 'neo4j'));
  const work = await workUnderWay();
  print(options, { ...found, storeBytes, ...work }, () => [
    ...(running
      ? [`The service is running, as process ${pid}.`, ...(url ? addresses({ url, browserUrl }) : [])]
      : ['The service is not running. The next command that needs it starts it.']),
    ...workLines(work).map(safe),
    ...(storeBytes ? [`The database takes ${megabytes(storeBytes)}.`] : []),
  ]);
}

/** What this home's service is at, if it is ready. */
async function workUnderWay(): Promise<ProgressQuery> {
  const service = setting('LODE_URL') ? undefined : await runningService().catch(() => undefined);
  const work = service && (await new Api(service).askOptional(ProgressDocument, {}));
  return work ?? { ingests: [], loads: [], embeddings: [] };
}

export function addresses({ url, browserUrl }: { url: string; browserUrl: string | null }, isOwn = true): string[] {
  const rows = [
    ['Dashboard', `${url}/ui/`, '(`lode ui` opens it signed in)'],
    ['GraphQL', `${url}/graphql`, isOwn ? '(`lode token` prints the token)' : '(with the token in LODE_TOKEN)'],
  ];
  if (browserUrl)
    rows.push(['Neo4j Browser', browserUrl, `(user neo4j, password in ${path.join(lodeHome(), 'neo4j', 'password')})`]);
  return table(rows.map(([name, address, note]) => [name as string, `${address}  ${note}`]));
}
