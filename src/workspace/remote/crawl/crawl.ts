import { attempt, LodeError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/graph/gaps.ts';
import { digest } from '../../../core/graph/ids.ts';
import type { TaskControl } from '../../../core/host/lock.ts';
import { counted } from '../../../core/wording.ts';
import { PageFolder } from './folder.ts';
import { Frontier } from './frontier.ts';
import type { CrawlLimits } from './limits.ts';
import { fileOfPage, pageOfFile } from './names.ts';
import { readPage } from './page.ts';
import { type Answer, Requests } from './requests.ts';
import { type Robots, readRobots } from './robots.ts';
import { Secrets } from './secrets.ts';

const MAX_FAILURES_IN_A_ROW = 5;
const MAX_NAMED_GAPS = 20;
const HTML = new Set(['text/html', 'application/xhtml+xml']);

export interface Crawled {
  pages: number;
  /** How many addresses robots.txt kept it from. */
  forbidden: number;
  gaps: Gap[];
}

/** Replaces the pages at `root` with the site's, or else throws and leaves them. The caller holds the folder's lock. */
export async function crawl(start: URL, root: string, limits: CrawlLimits, control: TaskControl): Promise<Crawled> {
  const requests = new Requests(start.origin, limits, control.signal);
  const robots = await readRobots(requests, start);
  requests.intervalMs = Math.max(requests.intervalMs, robots.delayMs);
  const folder = new PageFolder(root);
  try {
    const crawled = await new Crawl(start, limits, requests, robots, folder).run(control.onStep);
    control.signal.throwIfAborted();
    await folder.publish();
    return crawled;
  } finally {
    folder.discard();
  }
}

class Crawl {
  private readonly frontier: Frontier;
  private readonly secrets: Secrets;
  /** The digest of each page's text. `/` and `/index.html` are one page. */
  private readonly texts = new Set<string>();
  /** The files of the addresses that gave a clear answer, whatever it was. */
  private readonly settled = new Set<string | undefined>();
  private readonly stored = new Set<string>();
  private readonly unread: Gap[] = [];
  private forbidden = 0;
  private hasFailed = false;

  constructor(
    private readonly start: URL,
    private readonly limits: CrawlLimits,
    private readonly requests: Requests,
    private readonly robots: Robots,
    private readonly folder: PageFolder,
  ) {
    this.frontier = new Frontier(start);
    this.secrets = new Secrets(start);
  }

  async run(onStep: TaskControl['onStep']): Promise<Crawled> {
    const { start, frontier, limits, texts } = this;
    let [failures, isFirst, isLate] = [0, true, false];
    while (frontier.size > 0 && !this.limitReached() && !isLate) {
      onStep(`Crawling ${start.host}: ${texts.size} read, ${frontier.size} to go`);
      const url = frontier.take();
      const answer = await this.get(url);
      if (isFirst && answer.kind !== 'body') throw this.refusal(`${url} was not read: ${answer.cause}.`);
      failures = answer.kind === 'failed' ? failures + 1 : 0;
      if (answer.kind === 'failed' && failures === MAX_FAILURES_IN_A_ROW)
        throw this.refusal(`${failures} pages in a row failed, so the crawl was given up. At ${url}, ${answer.cause}.`);
      [isFirst, isLate] = [false, answer.kind === 'late'];
      this.record(url, answer);
    }
    if (texts.size === 0) {
      const cause = this.unread[0]?.message ?? 'Pages that scripts fill in, or that are marked noindex, have none.';
      throw this.refusal(`No text was found at ${start}. ${cause}`);
    }
    const limit = isLate ? `${limits.totalMs / 60_000} minutes` : frontier.size > 0 ? this.limitReached() : undefined;
    const gaps = limit ? [this.cutAt(limit, frontier.size + Number(isLate))] : [];
    // The pages that a failed page links to were not reached, and may well still exist.
    const carriedOver = this.hasFailed || isLate ? this.folder.keepEarlier((file) => this.isUnsettled(file)) : 0;
    if (carriedOver > 0)
      gaps.push({
        code: 'unread_page',
        message: `An earlier crawl's text stands in for ${counted(carriedOver, 'page')} that this one did not reach.`,
      });
    const more = this.unread.length - MAX_NAMED_GAPS;
    gaps.push(...this.unread.slice(0, MAX_NAMED_GAPS));
    if (more > 0) gaps.push({ code: 'unread_page', message: `${counted(more, 'more page')} could not be read.` });
    return { pages: texts.size + carriedOver, forbidden: this.forbidden, gaps };
  }

  private get(url: URL): Promise<Answer> {
    const chain = new Set([url.href]);
    return this.requests.get(url, {
      maxBytes: this.limits.pageBytes,
      accepts: (type) => HTML.has(type),
      objection: (hop) => {
        if (!this.robots.allows(hop)) {
          this.forbidden++;
          return 'robots.txt forbids it';
        }
        if (!chain.has(hop.href) && !this.frontier.claim(hop)) return 'it has been read';
        chain.add(hop.href);
        return undefined;
      },
    });
  }

  private record(url: URL, answer: Answer): void {
    if (answer.kind === 'late') return;
    if (answer.kind === 'failed') this.hasFailed = true;
    else this.settled.add(fileOfPage(this.secrets.outOf(url)));
    // A dead link hides nothing.
    if (answer.kind === 'skipped' || (answer.kind === 'absent' && answer.isGone)) return;
    const cause = answer.kind === 'body' ? this.store(answer) : answer.cause;
    const address = this.secrets.outOf(url).href.slice(0, 300);
    if (cause) this.unread.push({ code: 'unread_page', message: `${address} was not read: ${cause}.` });
  }

  /** Gives the reason if it cannot. */
  private store({ url, bytes, isCut, charset }: Extract<Answer, { kind: 'body' }>): string | undefined {
    if (isCut) return `it is over the limit of ${mebibytes(this.limits.pageBytes)}`;
    // Elements nested by the thousand overflow the stack.
    const page = attempt(() => readPage(bytes, url, charset));
    if (!page) return 'it is too complex to parse';
    for (const link of page.links) if (this.requests.isOwn(link)) this.frontier.add(link);
    const [file, text] = [fileOfPage(this.secrets.outOf(url)), digest(page.markdown)];
    this.settled.add(file);
    if (page.markdown === '' || this.texts.has(text)) return undefined;
    if (file === undefined) return 'its address is too long to name a file';
    if (this.stored.has(file)) return "its address is another page's, but for a value that may be secret";
    if (!this.folder.add(file, this.secrets.outOfPage(page.markdown)))
      return "this disk cannot tell its name from another page's";
    this.texts.add(text);
    this.stored.add(file);
    return undefined;
  }

  private refusal(message: string): LodeError {
    return new LodeError('REFUSED', this.secrets.outOfMessage(message));
  }

  private limitReached(): string | undefined {
    const { pages, totalBytes } = this.limits;
    if (this.texts.size >= pages) return `${counted(pages, 'page')}, which --max-pages raises`;
    return this.requests.bytes >= totalBytes ? mebibytes(totalBytes) : undefined;
  }

  private cutAt(limit: string, left: number): Gap {
    return {
      code: 'crawl_cut',
      message: `The crawl stopped at its limit of ${limit}, with ${counted(left, 'link')} not followed.`,
    };
  }

  private isUnsettled(file: string): boolean {
    return !this.settled.has(file) && this.robots.allows(new URL(pageOfFile(this.start.href, file)));
  }
}

function mebibytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toPrecision(3))} MiB`;
}
