import { counted } from '../../core/wording.ts';
import type { CheckQuery } from './generated/operations.ts';

export type Checked = Omit<CheckQuery['answer'], 'meta'>;

export function verdictOf({ passed, total, policies, accepted }: Checked): string {
  const outcome = passed
    ? total > 0
      ? `Passed, with ${counted(total, 'warning')}`
      : 'Passed'
    : `Failed, with ${counted(total, 'violation')}`;
  const beside =
    accepted > 0 ? ` The baseline accepts ${accepted.toLocaleString('en-US')}${total > 0 ? ' more' : ''}.` : '';
  return `${outcome}. ${policies.length > 0 ? `Checked ${policies.join(', ')}` : 'No policy that needs no session is on'}.${beside}`;
}

/** A message that starts with its file says its place once. */
export function violationLine({ policy, severity, message, file, line }: Checked['violations'][number]): string {
  const place = file === null ? '' : line === null ? file : `${file}:${line}`;
  const text =
    file !== null && message.startsWith(`${file} `)
      ? place + message.slice(file.length)
      : `${place && `${place}: `}${message}`;
  return `${severity} ${policy}: ${line === null ? message : text}`;
}

export function adviceOf({ configured, gone }: Checked): string[] {
  const rules = '{"no_new_unused": true, "boundaries": {"forbid": [{"from": "src/ui", "to": "src/db"}]}}';
  return [
    ...(gone > 0
      ? [
          `${counted(gone, 'accepted violation is', 'accepted violations are')} gone, and may come back until you run --update-baseline.`,
        ]
      : []),
    ...(configured ? [] : [`Those are the defaults. To add rules, write .context/policies.json, such as: ${rules}`]),
  ];
}
