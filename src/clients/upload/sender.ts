import { attempt, LodeError } from '../../core/errors.ts';
import { digest } from '../../core/graph/ids.ts';
import { type GraphParts, joinParts } from '../../core/graph/parts.ts';
import { counted } from '../../core/wording.ts';
import type { IndexSource } from '../../extract/index-file.ts';
import type { Baseline } from '../../ingest/baseline.ts';
import type { CompilerPool } from '../../ingest/compiler-pool.ts';
import type { Progress } from '../../ingest/progress.ts';
import { type ChangeSink, type ReadRequest, SourceReader } from '../../ingest/source-reader.ts';
import { type Header, UPLOAD_FORMAT } from '../../ingest/upload/parts.ts';
import { ingestRoute, type Received, type RemoteState } from '../../ingest/upload/remote-state.ts';
import { beadsFileOf, readBeads } from '../../knowledge/memory/beads.ts';
import { headersOf } from '../../server/headers.ts';
import type { DatasetKey } from '../../store/catalog.ts';
import type { Claim } from '../../workspace/scope/scope.ts';
import type { Api } from '../shared/api.ts';
import { UploadBody } from './body.ts';
import { addCommits } from './commits.ts';
import { type Receipt, readReceipt, writeReceipt } from './receipt.ts';

export interface Sending {
  session?: string;
  wait?: boolean;
}

export type Sent = Received & { size: number };

/** One upload, against what the service held when it was asked. */
export class Sender {
  private readonly receipt: Receipt | null;

  static async open(api: Api, target: { project: string; dataset: string }): Promise<Sender> {
    const { project, dataset: name } = target;
    const scope = digest(JSON.stringify([api.service.url, project, name]));
    return new Sender(api, { project, name, scope }, await api.call<RemoteState>(ingestRoute(target)));
  }

  private constructor(
    private readonly api: Api,
    /** Its `scope` names it on this machine. */
    readonly dataset: DatasetKey,
    readonly datasetState: RemoteState,
  ) {
    this.receipt = readReceipt(dataset.scope);
  }

  /** The index file that this machine last sent in place of the folder. */
  get lastIndex(): IndexSource | undefined {
    return this.receipt?.index;
  }

  /** Reads the source, and sends what differs. */
  async send(
    claim: Claim,
    order: ReadRequest,
    compilers: CompilerPool,
    progress: Progress,
    sending: Sending,
  ): Promise<Sent> {
    const { datasetState } = this;
    const body = await this.begin(claim, sending);
    const addDocuments: ChangeSink['writeDocuments'] = async (documents, removed) => {
      if (documents.length + removed.length > 0) await body.add({ part: 'documents', documents, removed });
    };
    const sink: ChangeSink = {
      addFile({ path, digest, parts }) {
        const json = JSON.stringify(joinParts(parts as GraphParts));
        if (json.length > datasetState.maxLine)
          throw new LodeError(
            'TOO_LARGE',
            `The graph of ${path} is more than the service takes. List that file in .lodeignore.`,
          );
        return body.addJson(`{"part":"file","digest":"${digest}","graph":${json}}`);
      },
      writeDocuments: addDocuments,
      stageDocuments: addDocuments,
    };
    const reader = new SourceReader(this.earlier(), sink, compilers, progress, new AbortController().signal);
    const {
      checked: { incrementalState, inputs, ...checked },
      ...findings
    } = await reader.read(order);
    progress.phase = 'publishing';
    const before = new Map(datasetState.inputs);
    const differing = [
      ...[...inputs].filter(([file, hash]) => before.get(file) !== hash),
      ...[...before.keys()].filter((file) => !inputs.has(file)).map((file) => [file, null]),
    ];
    const { commit } = findings.contents;
    const isPresent = order.origin !== 'history';
    if (commit && isPresent) await addCommits(body, claim.root, commit, datasetState.commits);
    const tasks = isPresent ? await this.addTasks(body, claim.root) : undefined;
    await body.add({ part: 'end', findings: { ...findings, checked: { ...checked, inputs: differing } } });
    const index = 'index' in order.source ? order.source.index : undefined;
    return this.post(claim, body, sending, {
      index,
      tasks,
      incrementalState: incrementalState ? Buffer.from(incrementalState).toString('base64') : undefined,
    });
  }

  /** Tells the service that the source is as it was, which makes its answers fresh. */
  async confirm(claim: Claim): Promise<Sent> {
    const body = await this.begin(claim, {});
    const tasks = await this.addTasks(body, claim.root);
    await body.add({ part: 'end' });
    return this.post(claim, body, {}, { index: this.lastIndex, incrementalState: this.valid?.incrementalState, tasks });
  }

  private get valid(): Receipt | undefined {
    return this.receipt?.basis === this.datasetState.basis ? this.receipt : undefined;
  }

  private async begin({ root, sourceKey, pathHash, takeOver }: Claim, { wait }: Sending): Promise<UploadBody> {
    const body = new UploadBody();
    const { basis } = this.datasetState;
    await body.add({
      lodegraph: 'upload',
      format: UPLOAD_FORMAT,
      root,
      sourceKey,
      pathHash,
      takeOver,
      basis,
      wait,
    } satisfies Header);
    return body;
  }

  private earlier(): Baseline {
    const { api, dataset, datasetState, valid } = this;
    const incrementalState =
      valid?.incrementalState === undefined ? null : Buffer.from(valid.incrementalState, 'base64');
    return {
      dataset,
      datasetState: {
        newest: datasetState.held,
        digests: new Map(datasetState.digests),
        inputs: new Map(datasetState.inputs),
        incrementalState,
      },
      head: {
        async texts(files) {
          if (files.length === 0) return new Map();
          const body = new UploadBody();
          await body.add({ files });
          const route = `${ingestRoute({ project: dataset.project, dataset: dataset.name })}/texts`;
          return new Map(await api.call<[string, string][]>(route, await body.close()));
        },
        readAhead() {},
        gaps: async () => datasetState.held?.gaps ?? [],
      },
    };
  }

  /** Gives their digest. */
  private async addTasks(body: UploadBody, root: string): Promise<string> {
    const json = JSON.stringify({ part: 'tasks', ...readBeads(beadsFileOf(root)) });
    if (digest(json) !== this.valid?.tasks) await body.addJson(json);
    return digest(json);
  }

  private async post(
    claim: Claim,
    body: UploadBody,
    { session }: Sending,
    kept: Omit<Receipt, 'basis'>,
  ): Promise<Sent> {
    const { size, upload, headers } = await body.close();
    const kilobytes = (bytes: number): string => counted(Math.ceil(bytes / 1000), 'kB', 'kB');
    const { maxBytes } = this.datasetState;
    if (size > maxBytes)
      throw new LodeError(
        'TOO_LARGE',
        `The upload has ${kilobytes(size)}, and the service takes ${kilobytes(maxBytes)}. List generated code in .lodeignore, or raise LODE_UPLOAD_LIMIT there.`,
      );
    if (size > 100_000) this.api.onStep(`Uploading ${kilobytes(size)}`);
    const received = await this.api.call<Received>(ingestRoute(claim), {
      upload,
      headers: { ...headers, ...headersOf({ session }) },
    });
    const receipt = { ...kept, basis: received.basis };
    if (
      receipt.basis !== this.receipt?.basis ||
      receipt.tasks !== this.receipt.tasks ||
      receipt.incrementalState !== this.receipt.incrementalState
    )
      attempt(() => writeReceipt(this.dataset.scope, receipt));
    return { ...received, size };
  }
}
