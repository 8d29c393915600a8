import path from 'node:path';
import { headersOf } from '../../server/headers.ts';
import { type Claim, findScope, isManualDataset, type Scope } from '../../workspace/scope/scope.ts';
import type { Api } from '../shared/api.ts';
import { type IndexResult, indexThrough } from '../shared/indexing.ts';
import { printableGap } from './ask.ts';
import { type GlobalOptions, openApi, sessionOf } from './client.ts';
import { bold, counted, gapLines, print, programName, quoted, safe, warn } from './output.ts';
import { showingProgress } from './progress.ts';
import { addresses } from './service.ts';
import { chooseSource, type SourceOptions } from './sources.ts';

interface IndexOptions extends SourceOptions {
  expect?: number;
  wait?: boolean;
}

export async function index(source: string | undefined, options: IndexOptions): Promise<void> {
  const started = Date.now();
  const { file: named, address, isNamed, claim } = chooseSource(source, options);
  // The service starts only once the folder and the names have been found good.
  let opening: Promise<Api> | undefined;
  const open = (): Promise<Api> => (opening ??= openApi());
  async function attempt(claim: Claim): Promise<IndexResult> {
    const { expect, history, watch, wait, allowBuild } = options;
    // A folder that is new is extracted while Neo4j starts.
    const extractAhead = async (starting: Api): Promise<boolean> => {
      await starting.call('/extract', { headers: headersOf({ indexes: claim.root }), body: {} }).catch(() => {});
      return false;
    };
    opening ??= openApi(
      named === undefined && history === undefined && allowBuild === undefined ? extractAhead : undefined,
    );
    const api = await open();
    const calls = options.calls && path.resolve(options.calls);
    const request = { file: named, calls, keepSource: !isNamed, expect, history, watch, wait, allowBuild };
    return showingProgress(api, claim, () => indexThrough(api, claim, { ...request, session: sessionOf(options) }));
  }
  const { scope, result } = await claim(attempt, open);
  scope.warnings.forEach(warn);
  const api = await open();
  const { project, dataset, root } = scope;
  const { changed, extracted, commits, watching, file, takenFrom, unfinished, uploaded, snapshot } = result;
  if (unfinished !== null) warn(`Search lacks its vectors, and works on text. ${unfinished}`);
  if (takenFrom !== null) {
    const old = takenFrom === root ? `${takenFrom} on another machine` : takenFrom;
    warn(`${project}/${dataset} was indexed from ${old}, and now follows ${address ?? root}.`);
  }
  const { files, documents, nodes, edges, written, closed, gaps } = snapshot;
  const isFirst = changed && snapshot.snapshot === 1;
  const welcome = (isFirst || options.history) && !options.json ? firstSteps(api, scope, result.example) : [];
  const json = {
    project,
    dataset,
    address,
    snapshot: snapshot.snapshot,
    changed,
    extracted,
    commits,
    watching,
    unfinished: unfinished ?? undefined,
    uploaded,
    files,
    documents,
    nodes,
    edges,
    written: changed ? written : 0,
    closed: changed ? closed : 0,
    gaps: gaps.map(printableGap),
  };
  print(options, json, () => {
    const outcome = !changed
      ? 'nothing changed'
      : commits > 0
        ? `${counted(commits, 'commit')} indexed`
        : isFirst
          ? 'new'
          : `${counted(extracted, 'file')} extracted, ${counted(written, 'fact')} added, ${closed.toLocaleString('en-US')} ended`;
    return [
      `${bold('Indexed')} ${safe(address ?? file ?? root)} in ${((Date.now() - started) / 1000).toFixed(1)} s`,
      `  ${counted(files, 'file')}, ${counted(nodes, 'node')}, ${counted(edges, 'edge')}${documents ? `, and ${counted(documents, 'Markdown file')}` : ''}`,
      safe(`  Snapshot ${snapshot.snapshot} of ${project}/${dataset} (${outcome})`),
      ...(uploaded === undefined
        ? []
        : [`  Uploaded ${counted(Math.ceil(uploaded / 1000), 'kB', 'kB')} to ${api.service.url}`]),
      ...(files === 0 && !((address || isManualDataset(dataset)) && documents)
        ? ['  No code in a supported language was found. Files that git or .lodeignore ignore are left out.']
        : []),
      ...(watching
        ? [
            `  The service keeps it current. To stop that: ${programName()} index --no-watch${indexArguments(address ?? source, options)}`,
          ]
        : options.watch === false
          ? ['  It is no longer watched.']
          : []),
      ...gapLines(gaps),
      ...welcome,
    ];
  });
}

function firstSteps(api: Api, scope: Scope, example: string | null): string[] {
  return [
    '',
    ...(example ? [`${bold('Try')}            ${programName()} callers ${quoted(example)}${scopeFlags(scope)}`] : []),
    ...addresses(api.service, api.service.isOwn ?? false),
  ];
}

/** What makes another `lode index` reach the same dataset. */
function indexArguments(source: string | undefined, { project, dataset }: GlobalOptions): string {
  const words = [source, project && '--project', project, dataset && '--dataset', dataset];
  return words.map((word) => (word ? ` ${quoted(word)}` : '')).join('');
}

/** What a query needs to reach a scope from the working directory. */
function scopeFlags({ project, dataset }: Scope): string {
  const here = findScope();
  if (here.project === project && here.dataset === dataset) return '';
  if (here.project === project) return ` --dataset ${quoted(dataset)}`;
  return ` --project ${quoted(project)}${dataset === 'local' ? '' : ` --dataset ${quoted(dataset)}`}`;
}
