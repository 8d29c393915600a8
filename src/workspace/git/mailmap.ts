import { slices } from '../../core/collections.ts';
import { gitOrRefuse } from './git.ts';

/** Few enough for a command line on any system. */
const AT_ONCE = 100;

/** What the repository's mailmap makes of each `Name <address>`. */
export async function mailmapped(root: string, contacts: readonly string[]): Promise<Map<string, string>> {
  const mapped = new Map<string, string>();
  for (const some of slices([...new Set(contacts)], AT_ONCE)) {
    const lines = (await gitOrRefuse(root, 'check-mailmap', '--', ...some)).split(/\r?\n/);
    for (const [at, contact] of some.entries()) mapped.set(contact, lines[at] || contact);
  }
  return mapped;
}
