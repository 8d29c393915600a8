import { createReadStream } from 'node:fs';
import { LodeError } from '../../core/errors.ts';
import { headersOf } from '../../server/headers.ts';
import type { Restored } from '../../store/restore.ts';
import { currentScope, type GlobalOptions, openApi } from './client.ts';
import { counted, print, safe } from './output.ts';
import { explainBreak, isStandardOutput, save, statsOf } from './save.ts';

export async function backup(options: GlobalOptions & { output: string }): Promise<void> {
  const { output } = options;
  refuseDataset(options);
  const { project, dataset } = currentScope(options);
  const download = async () => (await openApi()).download('/backup', { project, dataset });
  await save(output, download, { durable: true, gzip: false }).catch(explainBreak);
  if (isStandardOutput(output)) return;
  const bytes = Number(statsOf(output)?.size ?? 0);
  print(options, { project, output, bytes }, () => [
    safe(`Backed up ${project} to ${output} (${counted(Math.ceil(bytes / 1000), 'kB', 'kB')})`),
  ]);
}

export async function restore(file: string, options: GlobalOptions & { replace?: boolean }): Promise<void> {
  refuseDataset(options);
  if (file !== '-' && (statsOf(file)?.isDirectory() ?? true))
    throw new LodeError('BAD_INPUT', `There is no file ${file}.`);
  const headers = { ...headersOf({ project: options.project }), 'lode-replace': String(options.replace === true) };
  const api = await openApi();
  const upload = file === '-' ? process.stdin : createReadStream(file);
  const restored = await api.call<Restored>('/restore', { headers, upload });
  const { project, datasets, snapshots, observations, sessions, replaced } = restored;
  const counts = [
    counted(datasets.length, 'dataset'),
    counted(snapshots, 'snapshot'),
    counted(observations, 'observation'),
    counted(sessions, 'session'),
  ];
  print(options, restored, () => [
    safe(`Restored ${project}: ${counts.join(', ')}`),
    ...(replaced
      ? [safe(`The project as it was is in ${replaced}. Its observations and sessions were kept too.`)]
      : []),
  ]);
}

function refuseDataset(options: GlobalOptions): void {
  if (options.dataset !== undefined)
    throw new LodeError('BAD_INPUT', 'A backup holds a whole project, so leave out --dataset.');
}
