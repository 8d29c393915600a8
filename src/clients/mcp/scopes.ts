import { existsSync } from 'node:fs';
import { attempt, LodeError } from '../../core/errors.ts';
import { lodeHome } from '../../core/host/home.ts';
import { isInside } from '../../core/paths.ts';
import { findScope, isTooWide, localDataset, readDefault, realOf, type Scope } from '../../workspace/scope/scope.ts';
import type { Api } from '../shared/api.ts';
import { DatasetRootsDocument } from './generated/operations.ts';

const MAX_LISTED = 20;

export interface Names {
  project?: string;
  dataset?: string;
}

export interface Chosen extends Scope {
  /** Whether its names are what its root gives. Only then does a first question index it: a typo must make no project. */
  followsRoot: boolean;
}

/** Where a connection's questions go. */
export class Scopes {
  /** What `autoScope` or `index` chose. */
  chosen: Chosen | undefined;

  constructor(
    readonly names: Names,
    private readonly access: { hasFolder: boolean; hasDisk: boolean },
  ) {}

  /** `hints` are the absolute paths among a call's arguments, which choose among several roots. */
  async find(roots: string[], hints: string[], api: () => Promise<Api>): Promise<Chosen> {
    const { chosen, names } = this;
    if (!this.access.hasDisk) return chosen ?? fromCatalog(await api(), names, false);
    const usable = roots.filter((root) => !isTooWide(root));
    const [hinted] = [...(chosen ? [chosen.root] : []), ...usable]
      .filter((root) => hints.some((hint) => isInside(realOf(hint), root)))
      .sort((a, b) => b.length - a.length);
    if (chosen && (hinted ?? chosen.root) === chosen.root) return chosen;
    const folder = hinted ?? usable[0];
    if (folder !== undefined || this.access.hasFolder) return scopeAt(folder, names);
    const saved = isNamed(names) ? undefined : readDefault(lodeHome());
    return saved ? followed({ ...saved, source: 'default', warnings: [] }) : fromCatalog(await api(), names);
  }
}

/** The scope of a folder, or of the working directory. */
export function scopeAt(folder: string | undefined, names: Names): Chosen {
  const around = findScope({ path: folder, ...names });
  // A home folder may be a git repository, and a folder in it then still stands for itself.
  const isOwnRoot = isTooWide(around.root) && !isTooWide(realOf(folder ?? '.'));
  const scope = isOwnRoot ? findScope({ path: folder ?? '.', ...names }, { ownRoot: true }) : around;
  return isNamed(names) || scope.source === 'default' ? followed(scope) : { ...scope, followsRoot: true };
}

/** The named project, or the only one. */
export async function fromCatalog(api: Api, names: Names, hasDisk = true): Promise<Chosen> {
  const { projects } = await api.ask(DatasetRootsDocument, {});
  const [project, second] = projects.filter(({ id }) => id === (names.project ?? id));
  const [only, other] = project?.datasets ?? [];
  const wanted = names.dataset ?? (other ? localDataset() : only?.name);
  const dataset = project?.datasets.find(({ name }) => name === wanted);
  if (project && dataset && !second) {
    const source = isNamed(names) ? 'override' : 'default';
    return { project: project.id, dataset: dataset.name, root: dataset.root, source, warnings: [], followsRoot: false };
  }
  const known = (project && !second ? [project] : projects).flatMap(({ id, datasets }) =>
    datasets.map(({ name, root }) => `project: ${id}, dataset: ${name} (${root})`),
  );
  const problem = isNamed(names) ? 'No one indexed dataset has the names that were given.' : 'No project is chosen.';
  const ways = [
    ...(hasDisk ? ['with the absolute path of a folder'] : []),
    ...(known.length > 0 ? [`with one of these:\n${known.slice(0, MAX_LISTED).join('\n')}`] : []),
  ];
  const advice = ways.length > 0 ? `Call autoScope ${ways.join(', or ')}` : 'Nothing has been uploaded for this token';
  throw new LodeError('NOT_INDEXED', `${problem} ${advice}${known.length > 0 ? '' : '.'}`);
}

function isNamed({ project, dataset }: Names): boolean {
  return project !== undefined || dataset !== undefined;
}

function followed(scope: Scope): Chosen {
  const own = existsSync(scope.root) ? attempt(() => findScope({ path: scope.root })) : undefined;
  return { ...scope, followsRoot: own?.project === scope.project && own.dataset === scope.dataset };
}
