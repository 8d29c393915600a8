import { isInstalled, type Release, thisRelease } from '../../core/host/package.ts';
import type { ServiceRecord } from '../../server/process/record.ts';

/**
 * Whether this client should replace a service. An older client uses a newer service while that is installed, so two
 * installs never take turns. One that `lode serve` runs is its user's to restart.
 */
export function isOutdated({ release, isForeground }: ServiceRecord, own: Release = thisRelease()): boolean {
  if (isForeground) return false;
  return (!release?.root || isLater(own, release) || !isInstalled(release)) && isInstalled(own);
}

function isLater(a: Release, b: Release): boolean {
  const [first, second] = [a, b].map(({ version }) =>
    version
      .replace(/[-+].*/, '')
      .split('.')
      .map(Number),
  ) as [number[], number[]];
  const difference = first.map((part, at) => part - (second[at] ?? 0)).find((each) => each !== 0);
  return (difference ?? a.builtAt - b.builtAt) > 0;
}
