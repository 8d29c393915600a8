const NOT_A_PAGE = /\.(?:png|jpe?g|gif|webp|svg|ico|pdf|zip|t?gz|xz|bz2|dmg|exe|msi|mp[34]|webm|woff2?|epub)$/i;

/** The addresses that a crawl has yet to ask for. Those under its start come first, so that a limit cuts the others. */
export class Frontier {
  private readonly near = new Set<string>();
  private readonly far = new Set<string>();
  private readonly taken = new Set<string>();
  private readonly prefix: string;

  constructor(start: URL) {
    this.prefix = start.pathname.replace(/[^/]*\.html?$/, '').replace(/\/?$/, '/');
    this.near.add(start.href);
  }

  get size(): number {
    return this.near.size + this.far.size;
  }

  add({ origin, pathname, search }: URL): void {
    const address = origin + pathname + search;
    if (this.taken.has(address) || this.near.has(address) || NOT_A_PAGE.test(pathname)) return;
    (`${pathname}/`.startsWith(this.prefix) ? this.near : this.far).add(address);
  }

  /** The nearest that has waited longest. There must be one. */
  take(): URL {
    const [address] = this.near.size > 0 ? this.near : this.far;
    const url = new URL(address as string);
    this.claim(url);
    return url;
  }

  /** Takes an address out of turn, as for a redirect. False if it was taken before. */
  claim({ href }: URL): boolean {
    const isNew = !this.taken.has(href);
    this.near.delete(href);
    this.far.delete(href);
    this.taken.add(href);
    return isNew;
  }
}
