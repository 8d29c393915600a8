import { readFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { isInside } from '../../core/paths.ts';
import { decodeText } from '../../core/text.ts';
import { hashOf } from './changes.ts';
import { installsOf } from './source-sets.ts';
import type { SourceTree } from './tree.ts';

/** A gap if a checkout uses the packages of another, whose manifests or lock files ask for different ones. */
export function otherPackagesGaps({ root, checkouts, borrowed, settings, sourceSets }: SourceTree): Gap[] {
  const lender = checkouts.at(-1) as string;
  if (lender === root) return [];
  const borrowing = sourceSets.filter((each) =>
    [...installsOf(each, checkouts).values()].some((folder) => !isInside(folder, root)),
  );
  const manifests = [
    ...(borrowed ? settings.filter((file) => !/[jt]sconfig[^/]*$/.test(file)) : []),
    ...borrowing.flatMap((each) => each.settings),
  ];
  const file = manifests.find((each) => packagesOf(path.join(root, each)) !== packagesOf(path.join(lender, each)));
  if (file === undefined) return [];
  const message = `${file} differs from that of the checkout whose installed packages were used, so names from those may be resolved differently.`;
  return [{ code: 'other_packages', file, message }];
}

/** Stands for the packages that a file asks for. */
function packagesOf(file: string): string {
  if (path.basename(file) !== 'package.json') return hashOf(file);
  const manifest = attempt(() => JSON.parse(decodeText(readFileSync(file))));
  return JSON.stringify({ ...manifest?.devDependencies, ...manifest?.dependencies });
}
