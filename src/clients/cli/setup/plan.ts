import { isUtf8 } from 'node:buffer';
import { statSync } from 'node:fs';
import path from 'node:path';
import { LodeError, messageOf } from '../../../core/errors.ts';
import { targetOf } from '../../../core/host/replace-files.ts';
import { isInside } from '../../../core/paths.ts';
import { decodeStrictly, readLimited } from '../../../core/text.ts';
import { CLIENTS, type Client, type Wanted } from './clients.ts';

const BYTE_ORDER_MARK = '\uFEFF';
const MAX_MB = 16;

export interface Step extends Pick<Client, 'title' | 'file' | 'next'> {
  client: string;
  change: 'create' | 'update' | 'none';
  /** What a new file would hold. It never quotes the user's file, which may have secrets. */
  entry: string;
}

/** What setting up some clients would change, with the new text of each such file. Writes nothing. */
export function planSetup(
  root: string,
  names: readonly string[],
  wanted: Wanted,
): { steps: Step[]; texts: Map<string, string> } {
  const known = new Map<string, Client>(Object.entries(CLIENTS));
  const chosen = [...new Set(names.length > 0 ? names : known.keys())].map((name): [string, Client] => {
    const client = known.get(name);
    if (client) return [name, client];
    throw new LodeError('BAD_INPUT', `There is no client "${name}". Choose from ${[...known.keys()].join(', ')}.`);
  });

  const steps: Step[] = [];
  const texts = new Map<string, string>();
  const problems: string[] = [];
  for (const [client, { title, file, next, edit }] of chosen) {
    const entry = edit('', wanted, '\n');
    try {
      const target = targetOf(path.join(root, file));
      // A repository that was just cloned must not lead a write to the user's other files.
      if (!isInside(target, root)) throw new Error(`it links out of the project, to ${target}`);
      const stored = read(target);
      // Two clients' files may be one, through a link.
      const before = texts.get(target) ?? stored ?? '';
      const mark = before.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
      const after = mark + edit(before.slice(mark.length), wanted, /\r\n?|\n/.exec(before)?.[0] ?? '\n');
      if (after !== before) texts.set(target, after);
      const change = stored === undefined ? 'create' : texts.has(target) ? 'update' : 'none';
      steps.push({ client, title, file, next, change, entry });
    } catch (error) {
      const cause = messageOf(error).replace(/^(E[A-Z]+: [^,]*),.*/s, '$1');
      problems.push(`Cannot edit ${path.join(root, file)}: ${cause}. Its entry is:\n\n${entry}`);
    }
  }
  if (problems.length === 0) return { steps, texts };
  throw new LodeError(
    'BAD_INPUT',
    `${problems.join('\n')}\nNothing was written. Mend the file, add the entry by hand, or name only the other clients.`,
  );
}

/** With its byte order mark and line ends, since it is written back. */
function read(file: string): string | undefined {
  if (!statSync(file, { throwIfNoEntry: false })) return undefined;
  const bytes = readLimited(file, MAX_MB);
  decodeStrictly(bytes);
  if (!isUtf8(bytes)) throw new Error('it is UTF-16. Save it as UTF-8');
  return bytes.toString();
}
