import { EventEmitter, once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { remembered } from '../../core/collections.ts';
import { LodeError, messageOf } from '../../core/errors.ts';
import { within } from '../../core/timing.ts';
import { HeadStart } from '../../ingest/first/head-start.ts';
import { GraphFiles } from '../../store/files/graph-files.ts';
import { hasStore } from '../../store/neo4j/store-folder.ts';
import { findScope, isRegistered, isTooWide, localDataset } from '../../workspace/scope/scope.ts';
import type { App } from '../app.ts';
import { choiceOfHeaders, earlyOfHeaders } from '../headers.ts';
import { DEFAULT_LIMITS } from '../services.ts';
import type { Question } from './question.ts';
import type { Names } from './views.ts';

/** An extraction that began for `lode index` is given up if that command has not gone on by then. */
const ADOPTION_MS = 60_000;
/** How soon the client that launched a service asks, and how long its answer may keep the rest of the start waiting. */
const FIRST_QUESTION_MS = 250;
const FIRST_ANSWER_MS = 8000;

/** What the service gives for it. */
export interface EarlyHost {
  home: string;
  /** Whether the database is the home's own, which no other service writes to. */
  isPrivate: boolean;
  isReady(): boolean;
  app(): Promise<Pick<App, 'hasSnapshot' | 'indexFirst'>>;
  log(message: string): void;
}

/** Answers the local user's questions that the database cannot yet: as it is starting, or has no snapshot of the folder. */
export class Early {
  readonly headStart: HeadStart;
  /** By root, the first indexes that questions have started. */
  private readonly indexing = new Map<string, Promise<void>>();
  private readonly answering = new Set<Promise<unknown>>();
  private readonly events = new EventEmitter();
  private hadStore: boolean;

  constructor(private readonly host: EarlyHost) {
    this.headStart = new HeadStart(new GraphFiles(host.home));
    this.hadStore = hasStore(path.join(host.home, 'neo4j'));
  }

  /** Resolves once the question that started the service has been answered, if there is one and it is quick. */
  async firstAnswered(): Promise<void> {
    await within(FIRST_QUESTION_MS, once(this.events, 'request'));
    await within(FIRST_ANSWER_MS, Promise.allSettled(this.answering));
  }

  /** `POST /extract`: begins to extract a folder that is about to be indexed, if it is new to this home. */
  extractAhead(request: IncomingMessage): void {
    const { headStart, host } = this;
    this.events.emit('request');
    const folder = folderOf(request);
    if (!folder || this.seemsIndexed(folder.root)) return;
    const { extraction } = headStart.begin(folder);
    const giveUp = (): void => void setTimeout(() => headStart.endUnused(extraction), ADOPTION_MS).unref();
    host.app().then(giveUp, () => {});
  }

  /** The reply to a GraphQL request. Undefined if the app is to answer, which then finds the body in `request.body`. */
  async answer(request: IncomingMessage): Promise<object | undefined> {
    const { host, headStart } = this;
    const { root, isOnlyEarly } = earlyOfHeaders(request.headers);
    this.hadStore ||= host.isReady();
    if (host.isReady() && root === undefined && !headStart.isExtracting) return undefined;
    const folder = folderOf(request);
    const reading = questionOf(request);
    const asking = reading.then((question) => question && this.ask(question, folder));
    this.answering.add(asking);
    this.events.emit('request');
    const reply = await asking.finally(() => this.answering.delete(asking));
    if (reply || isOnlyEarly) return reply;
    const question = await reading;
    if (question && isAbout(question, folder) && !(await (await host.app()).hasSnapshot(folder)))
      await this.index(folder);
    return undefined;
  }

  private async ask(question: Question, folder: Folder | undefined): Promise<object | undefined> {
    const { host, headStart } = this;
    const { project, dataset = localDataset() } = question.choice;
    if (project === undefined || !question.needsOnlyGraph) return undefined;
    const { askFirst, askSaved } = await import('./views.ts');
    if (
      isAbout(question, folder) &&
      !headStart.find(project, dataset) &&
      !(host.isReady() ? await (await host.app()).hasSnapshot(folder) : this.seemsIndexed(folder.root))
    )
      this.index(folder).catch(() => {});
    const first = headStart.find(project, dataset);
    // If these fail, the index run or the database says why.
    if (first) return askFirst(headStart, first, question).catch(() => undefined);
    if (host.isReady() || !host.isPrivate || !this.hadStore) return undefined;
    return askSaved(headStart, { project, dataset }, question).catch(() => undefined);
  }

  /** Extracts a folder at once, and indexes it when the database is ready. */
  private index(folder: Folder): Promise<void> {
    const { host, headStart, indexing } = this;
    const { root } = folder;
    return remembered(indexing, root, async () => {
      const { extraction } = headStart.begin(folder);
      try {
        await (await host.app()).indexFirst(root);
      } catch (error) {
        if (host.isReady()) host.log(`${root} could not be indexed: ${messageOf(error)}`);
        throw error;
      } finally {
        headStart.endUnused(extraction);
        indexing.delete(root);
      }
    });
  }

  /** Only the database knows. Until it is open, the home's own list will do: a wrong guess costs time and no more. */
  private seemsIndexed(root: string): boolean {
    return (this.hadStore || !this.host.isPrivate) && isRegistered(root);
  }
}

type Folder = Names & { root: string };

/** It leaves the body that it has read in `request.body`. */
async function questionOf(request: IncomingMessage): Promise<Question | undefined> {
  const { headers } = request;
  if (!headers['content-type']?.startsWith('application/json')) return undefined;
  if (!(Number(headers['content-length']) <= DEFAULT_LIMITS.bodyBytes)) return undefined;
  const [body, { Question }] = await Promise.all([buffer(request), import('./question.ts')]);
  Object.assign(request, { body });
  return Question.of(
    body,
    choiceOfHeaders((name) => headers[name] as string | undefined),
  );
}

function isAbout({ choice }: Question, folder: Folder | undefined): folder is Folder {
  return (
    folder !== undefined && folder.project === choice.project && folder.dataset === (choice.dataset ?? localDataset())
  );
}

/** The folder that the header `Lode-Root` names, with the names that its path gives it. They fill in for headers that are missing. */
function folderOf({ headers }: IncomingMessage): Folder | undefined {
  const { root: given } = earlyOfHeaders(headers);
  if (given === undefined) return undefined;
  if (!path.isAbsolute(given) || !existsSync(given) || !statSync(given).isDirectory())
    throw new LodeError('BAD_INPUT', `The header lode-root must be the absolute path of a folder, and not ${given}.`);
  const { project, dataset, root } = findScope({ path: given }, { ownRoot: true });
  if (isTooWide(root)) throw new LodeError('BAD_INPUT', `${root} is not a project's folder, so it is not indexed.`);
  headers['lode-project'] ??= encodeURIComponent(project);
  if (headers['lode-project'] === encodeURIComponent(project)) headers['lode-dataset'] ??= encodeURIComponent(dataset);
  return { project, dataset, root };
}
