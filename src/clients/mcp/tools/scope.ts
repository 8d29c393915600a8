import { existsSync, statSync } from 'node:fs';
import nodePath from 'node:path';
import { z } from 'zod';
import { LodeError } from '../../../core/errors.ts';
import { isInside } from '../../../core/paths.ts';
import { counted } from '../../../core/wording.ts';
import { ONLY_THE_CLI, refuseAddress } from '../../../workspace/remote/address.ts';
import {
  attachedEntry,
  crawlDataset,
  githubDataset,
  isFetchedDataset,
  isTooWide,
  manualDataset,
  realOf,
  saveDefault,
} from '../../../workspace/scope/scope.ts';
import type { IndexResult } from '../../shared/indexing.ts';
import type { Call } from '../call.ts';
import { clip } from '../fit.ts';
import { oneLine } from '../rows.ts';
import { type Chosen, fromCatalog, type Names, scopeAt } from '../scopes.ts';
import { needed, text, tool } from '../tool.ts';
import { forTools } from '../wording.ts';

const MAX_GAPS = 5;
const DATASETS = { github: githubDataset, crawl: crawlDataset, manual: manualDataset };
const INDEX_FILE = /(\.scip|\.kloc|(?:index|sot)[^/\\]*\.json)(\.gz)?$/;
const HARMLESS = { destructiveHint: false, idempotentHint: true, openWorldHint: false };

export const autoScope = tool({
  name: 'autoScope',
  description: 'Shows the project that questions go to. With a path or names, switches to that one.',
  annotations: HARMLESS,
  input: {
    path: text("The project's folder"),
    sourceType: z.enum(['local', 'github', 'crawl', 'manual']).optional(),
    source: text('Unless local: owner/repo, a URL or a name'),
    project: text(),
    dataset: text(),
    setAsDefault: z.boolean().describe('Also for clients that have no folder').optional(),
  },
  async run({ path, sourceType = 'local', source, project, dataset, setAsDefault }, call) {
    const { scopes, setting } = call.connection;
    if (path !== undefined || setAsDefault) checkDisk(call, 'Choose by project and dataset, with no path or default.');
    // `nodejs/node` is as likely to come as the path.
    const isSource = sourceType !== 'local' && source === undefined && path !== undefined && !existsSync(path);
    const folder = path === undefined || isSource ? undefined : await absolute(path, call);
    const ofSource =
      sourceType === 'local' ? undefined : DATASETS[sourceType](needed(isSource ? path : source, 'source', sourceType));
    const names: Names = {
      project: project ?? scopes.names.project,
      dataset: dataset ?? ofSource ?? scopes.names.dataset,
    };

    let scope: Chosen;
    if (folder !== undefined) scope = scopeAt(folder, names);
    else if (project !== undefined)
      scope = await fromCatalog(await call.api(), { project, dataset: dataset ?? ofSource }, setting.hasDisk);
    else if (!setting.hasDisk && (dataset ?? ofSource) !== undefined)
      scope = await fromCatalog(
        await call.api(),
        { ...names, project: scopes.chosen?.project ?? names.project },
        false,
      );
    else {
      scope = await call.scope();
      if (setting.hasDisk && names.dataset !== undefined && names.dataset !== scope.dataset) {
        const next: Chosen = { ...scope, dataset: names.dataset, source: 'override', followsRoot: false };
        // An added source has a root of its own, which `index` must not mix up with another dataset's.
        scope = attachedEntry(scope) || attachedEntry(next) ? await fromCatalog(await call.api(), next) : next;
      }
    }
    if ([path, ofSource, project, dataset].some((given) => given !== undefined)) choose(scope, call);
    if (setAsDefault) saveDefault(scope);

    const others = (await call.roots()).filter((root) => !isInside(root, scope.root) && !isTooWide(root));
    return {
      head: [
        `Questions go to project ${scope.project}, dataset ${scope.dataset} (${scope.source}), at ${scope.root}.`,
        ...(isTooWide(scope.root)
          ? ["That is not a project's folder, and will not be indexed. Give the project's path."]
          : []),
        ...(setAsDefault ? ['It is now the saved default.'] : scope.warnings.map(forTools)),
        ...(others.length > 0 ? [`An absolute path or symbol reaches the other roots: ${others.join(', ')}`] : []),
      ],
    };
  },
});

export const index = tool({
  name: 'index',
  description: 'Indexes the project now. Needed only when a reply says so: edits are indexed by themselves.',
  annotations: HARMLESS,
  input: { path: text("Another project's folder, or a SCIP index. Questions then go there") },
  async run({ path }, call) {
    checkDisk(call, 'Run `lode index` in the project, with LODE_URL and LODE_TOKEN set.');
    const named = path === undefined ? undefined : await absolute(path, call);
    const file = named !== undefined && statSync(named).isFile() && INDEX_FILE.test(named) ? named : undefined;
    const present = await (named === undefined ? call.scope() : currentScope(call));
    const scope =
      present &&
      (named === undefined ||
        (isInside(named, present.root) && !isTooWide(present.root) && !isOwnProject(named, present)))
        ? present
        : scopeAt(named as string, call.connection.scopes.names);
    if (named === undefined && !scope.followsRoot && isFetchedDataset(scope.dataset) && !attachedEntry(scope))
      throw new LodeError('REFUSED', `${scope.dataset} stands for an address, ${ONLY_THE_CLI}`);
    if (scope !== present) choose(scope, call);

    const result = (await call.index(scope, { file })) as IndexResult;
    const { changed, snapshot, takenFrom } = result;
    const isWatched = await call.watch().catch(() => false);
    const gaps = snapshot.gaps.slice(0, MAX_GAPS).map(({ message }) => `Gap: ${clip(oneLine(forTools(message)), 300)}`);
    return {
      head: [
        `Indexed ${result.file ?? scope.root}: snapshot ${snapshot.snapshot}${changed ? '' : ' (nothing changed)'}, ${counted(snapshot.files, 'file')}.${isWatched ? ' Edits are indexed from now on.' : ''}`,
        ...(scope === present ? [] : ['Questions now go there.']),
        ...(takenFrom === null ? [] : [`The dataset ${scope.dataset} was indexed from ${takenFrom} until now.`]),
        ...(snapshot.files === 0 ? ['No code in a supported language was found. Ignored files are left out.'] : []),
        ...gaps,
        ...(snapshot.gaps.length > MAX_GAPS
          ? ['For all gaps, call graphql with { snapshot { gaps { message } } }']
          : []),
      ],
    };
  },
});

function checkDisk({ connection }: Call, instead: string): void {
  if (!connection.setting.hasDisk)
    throw new LodeError('FORBIDDEN', `This server uses no file for a remote client. ${instead}`);
}

function choose(scope: Chosen, { connection }: Call): void {
  connection.scopes.chosen = scope;
  connection.holds.release();
}

/** Whether a path under a scope's root lies in a repository or worktree of its own. */
function isOwnProject(path: string, { root }: Chosen): boolean {
  const own = scopeAt(path, {}).root;
  return own !== root && isInside(own, root) && existsSync(nodePath.join(own, '.git'));
}

/** A client may have no scope yet, and is about to name one. */
function currentScope(call: Call): Promise<Chosen | undefined> {
  return call.scope().catch((error) => (error.code === 'NOT_INDEXED' ? undefined : Promise.reject(error)));
}

async function absolute(path: string, call: Call): Promise<string> {
  const full = nodePath.isAbsolute(path) ? path : nodePath.resolve((await call.scope()).root, path);
  if (existsSync(full)) return realOf(full);
  refuseAddress(path);
  throw new LodeError('NOT_FOUND', `${clip(full, 300)} does not exist on this server's machine.`);
}
