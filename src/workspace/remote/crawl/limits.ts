export interface CrawlLimits {
  pages: number;
  /** Requests a second. A Crawl-delay can only lower it. */
  rate: number;
  /** Sizes are those after decompression. */
  pageBytes: number;
  totalBytes: number;
  requestMs: number;
  totalMs: number;
}

export const DEFAULT_CRAWL_LIMITS: CrawlLimits = {
  pages: 500,
  rate: 4,
  pageBytes: 4 * 2 ** 20,
  totalBytes: 256 * 2 ** 20,
  requestMs: 30_000,
  totalMs: 30 * 60_000,
};
