import { attempt, LodeError } from '../../core/errors.ts';
import { digest } from '../../core/graph/ids.ts';
import { counted } from '../../core/wording.ts';
import type { IndexSource } from '../../extract/index-file.ts';
import type { Checkers } from '../../ingest/compiler-pool.ts';
import type { Progress } from '../../ingest/progress.ts';
import { type Earlier, type Intake, type Order, SourceReader } from '../../ingest/reader.ts';
import { type Header, UPLOAD_FORMAT } from '../../ingest/upload/parts.ts';
import { ingestRoute, type Received, type RemoteStanding } from '../../ingest/upload/remote-state.ts';
import { beadsFileOf, readBeads } from '../../knowledge/memory/beads.ts';
import { headersOf } from '../../server/headers.ts';
import type { DatasetKey } from '../../store/catalog.ts';
import type { Claim } from '../../workspace/scope/scope.ts';
import type { Api } from '../shared/api.ts';
import { Parcel } from './body.ts';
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
    return new Sender(api, { project, name, scope }, await api.call<RemoteStanding>(ingestRoute(target)));
  }

  private constructor(
    private readonly api: Api,
    /** Its `scope` names it on this machine. */
    readonly dataset: DatasetKey,
    readonly standing: RemoteStanding,
  ) {
    this.receipt = readReceipt(dataset.scope);
  }

  /** The index file that this machine last sent in place of the folder. */
  get lastIndex(): IndexSource | undefined {
    return this.receipt?.index;
  }

  /** Reads the source, and sends what differs. */
  async send(claim: Claim, order: Order, checkers: Checkers, progress: Progress, sending: Sending): Promise<Sent> {
    const { standing } = this;
    const parcel = await this.begin(claim, sending);
    const addDocuments: Intake['writeDocuments'] = async (documents, removed) => {
      if (documents.length + removed.length > 0) await parcel.add({ part: 'documents', documents, removed });
    };
    const intake: Intake = {
      addFile({ path, digest, json = '' }) {
        if (json.length > standing.maxLine)
          throw new LodeError(
            'TOO_LARGE',
            `The graph of ${path} is more than the service takes. List that file in .lodeignore.`,
          );
        return parcel.addJson(`{"part":"file","digest":"${digest}","graph":${json}}`);
      },
      writeDocuments: addDocuments,
      stageDocuments: addDocuments,
    };
    const reader = new SourceReader(this.earlier(), intake, checkers, progress, new AbortController().signal);
    const {
      checked: { ledger, inputs, ...checked },
      ...findings
    } = await reader.read(order);
    progress.phase = 'publishing';
    const before = new Map(standing.inputs);
    const differing = [
      ...[...inputs].filter(([file, hash]) => before.get(file) !== hash),
      ...[...before.keys()].filter((file) => !inputs.has(file)).map((file) => [file, null]),
    ];
    const { commit } = findings.contents;
    const isPresent = order.origin !== 'history';
    if (commit && isPresent) await addCommits(parcel, claim.root, commit, standing.commits);
    const tasks = isPresent ? await this.addTasks(parcel, claim.root) : undefined;
    await parcel.add({ part: 'end', findings: { ...findings, checked: { ...checked, inputs: differing } } });
    const index = 'index' in order.source ? order.source.index : undefined;
    return this.post(claim, parcel, sending, {
      index,
      tasks,
      ledger: ledger ? Buffer.from(ledger).toString('base64') : undefined,
    });
  }

  /** Tells the service that the source is as it was, which makes its answers fresh. */
  async confirm(claim: Claim): Promise<Sent> {
    const parcel = await this.begin(claim, {});
    const tasks = await this.addTasks(parcel, claim.root);
    await parcel.add({ part: 'end' });
    return this.post(claim, parcel, {}, { index: this.lastIndex, ledger: this.valid?.ledger, tasks });
  }

  private get valid(): Receipt | undefined {
    return this.receipt?.basis === this.standing.basis ? this.receipt : undefined;
  }

  private async begin({ root, sourceKey, pathHash, takeOver }: Claim, { wait }: Sending): Promise<Parcel> {
    const parcel = new Parcel();
    const { basis } = this.standing;
    await parcel.add({
      lodegraph: 'upload',
      format: UPLOAD_FORMAT,
      root,
      sourceKey,
      pathHash,
      takeOver,
      basis,
      wait,
    } satisfies Header);
    return parcel;
  }

  private earlier(): Earlier {
    const { api, dataset, standing, valid } = this;
    const ledger = valid?.ledger === undefined ? null : Buffer.from(valid.ledger, 'base64');
    return {
      dataset,
      standing: { newest: standing.held, digests: new Map(standing.digests), inputs: new Map(standing.inputs), ledger },
      head: {
        async texts(files) {
          if (files.length === 0) return new Map();
          const parcel = new Parcel();
          await parcel.add({ files });
          const route = `${ingestRoute({ project: dataset.project, dataset: dataset.name })}/texts`;
          return new Map(await api.call<[string, string][]>(route, await parcel.close()));
        },
        readAhead() {},
        gaps: async () => standing.held?.gaps ?? [],
      },
    };
  }

  /** Gives their digest. A file that cannot be read leaves the tasks as they are. */
  private async addTasks(parcel: Parcel, root: string): Promise<string | undefined> {
    const beads = attempt(() => readBeads(beadsFileOf(root)));
    if (!beads) return undefined;
    const json = JSON.stringify({ part: 'tasks', ...beads });
    if (digest(json) !== this.valid?.tasks) await parcel.addJson(json);
    return digest(json);
  }

  private async post(claim: Claim, parcel: Parcel, { session }: Sending, kept: Omit<Receipt, 'basis'>): Promise<Sent> {
    const { size, upload, headers } = await parcel.close();
    const kilobytes = (bytes: number): string => counted(Math.ceil(bytes / 1000), 'kB', 'kB');
    const { maxBytes } = this.standing;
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
      receipt.ledger !== this.receipt.ledger
    )
      attempt(() => writeReceipt(this.dataset.scope, receipt));
    return { ...received, size };
  }
}
