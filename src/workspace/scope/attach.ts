import { LodeError } from '../../core/errors.ts';
import { lodeHome } from '../../core/host/home.ts';
import { type Claim, MAX_DATASET_RETRIES } from './claim.ts';
import { findScope, type Scope } from './find.ts';
import { sha256, sourceKey } from './ids.ts';
import { locate, type ScopeRequest } from './locate.ts';
import { ownDataset } from './names.ts';
import { type Attached, type Entry, readRegistry, register } from './registry.ts';

/** Where a source from elsewhere goes in the working directory's project. */
export interface Attachment {
  project: string;
  dataset: string;
  /** The name that was asked for. It differs from `dataset` when another source has it. */
  wanted: string;
  pathHash: string | null;
  takeOver: boolean;
  source: Attached;
  warnings: string[];
}

/** Chooses the names for a source whose dataset is `usual` unless one is named. A source keeps the dataset that it has. */
export function placeAttachment(request: ScopeRequest, source: Attached, usual: string): Attachment {
  const place = locate(request);
  const { project } = findScope(request);
  const wanted = request.dataset ?? usual;
  const known = place.registry.find(
    (entry) =>
      entry.project === project &&
      entry.attached?.identity === source.identity &&
      (request.dataset === undefined ? entry.wanted : entry.dataset) === wanted,
  );
  const isVerified = project === place.project && place.namedBy === 'path' && place.settings.verifyCollisions;
  return {
    project,
    dataset: known?.dataset ?? wanted,
    wanted: known?.wanted ?? wanted,
    pathHash: isVerified ? sha256(place.namedAfter) : null,
    takeOver: request.dataset !== undefined || known?.hasMoved === true,
    source: { ...known?.attached, ...source },
    warnings: place.warnings,
  };
}

/** Like `claimScope`, but commands that name no dataset never come to this one, whatever folder they run in. */
export async function claimAttachment<T>(
  { project, dataset, wanted, pathHash, takeOver, source, warnings }: Attachment,
  root: string,
  attempt: (claim: Claim) => Promise<T>,
): Promise<{ scope: Scope; result: T }> {
  const claim: Claim = { project, dataset, root, pathHash, takeOver, sourceKey: sourceKey(root) };
  for (let refused = 1; ; refused++) {
    try {
      const result = await attempt(claim);
      const entry = { root, project, dataset: claim.dataset, wanted, attached: source };
      register(lodeHome(), { ...entry, namedBy: 'user' }, { inHistory: false });
      if (claim.dataset !== dataset)
        warnings = [
          ...warnings,
          `The dataset ${dataset} of ${project} has another source, so ${source.location} gets ${claim.dataset}.`,
        ];
      return { scope: { project, dataset: claim.dataset, source: 'override', root, warnings }, result };
    } catch (error) {
      const code = error instanceof LodeError ? error.code : undefined;
      if (code === 'PROJECT_TAKEN')
        throw new LodeError(code, `The project id ${project} belongs to another path. Run \`lode index\` here first.`);
      if (code !== 'DATASET_TAKEN' || takeOver || refused > MAX_DATASET_RETRIES) throw error;
      claim.dataset = ownDataset(wanted, claim.sourceKey, refused);
    }
  }
}

/** What this home knows of a dataset, if it was attached. */
export function attachedEntry({ project, dataset }: Pick<Scope, 'project' | 'dataset'>): Entry | undefined {
  return readRegistry(lodeHome()).find(
    (entry) => entry.attached && entry.project === project && entry.dataset === dataset,
  );
}
