import type { GlobalOptions } from '../client.ts';
import { counted, print, safe, table } from '../output.ts';
import { examine } from './doctor.ts';

export async function doctor(options: GlobalOptions): Promise<void> {
  const checks = await examine(process.env);
  const failures = checks.filter(({ status }) => status === 'failed').length;
  const rows = checks.flatMap((check) => {
    const lines = [...check.detail.split('\n'), ...('fix' in check ? [`Fix: ${check.fix}`] : [])];
    return lines.map((line, at) => [...(at === 0 ? [check.status, check.name] : ['', '']), safe(line)]);
  });
  print(options, { ok: failures === 0, checks }, () => [
    ...table(rows),
    '',
    failures === 0 ? 'Nothing stands in the way.' : `${counted(failures, 'check')} failed.`,
  ]);
  if (failures > 0) process.exitCode = 1;
}
