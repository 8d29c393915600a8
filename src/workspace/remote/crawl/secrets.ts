import { unescape as unescaped } from 'node:querystring';
import { digest } from '../../../core/graph/ids.ts';

/** What stands for a value that is not kept. */
export const HIDDEN = '***';

/** Any value in the address that a user typed may be a credential, unless its name says that it picks a page. */
const PICKS_PAGE = /^(?:lang(?:uage)?|locale|hl|v|ver(?:sion)?|p|page|title|topic|path|view|tab)$/i;
const CREDENTIAL = /token|secret|passw|pwd|key|auth|sig|sess|credential|jwt|ticket|^sid$|^code$/i;
/** These name nothing else, however short their value is. */
const SURELY_CREDENTIAL = /(?<!page.?|next.?)token$|secret|passw|pwd|api.?key|signature|credential|jwt/i;
/** In a site's own links, `key=timeout` names a page, and a session's id or a signature is longer. */
const MIN_GENERATED = 16;
/** A shorter value would be found in other words too. */
const MIN_DISTINCT = 6;

/** Keeps the credentials in a crawl's first address, and in the links that it meets, out of all that is stored or printed. */
export class Secrets {
  private readonly typed: string[];
  private readonly values: string[];

  constructor(private readonly start: URL) {
    this.typed = pairsOf(start).filter((pair) => valueIn(pair) !== '' && !PICKS_PAGE.test(nameIn(pair)));
    this.values = this.typed
      .filter((pair) => valueIn(pair).length >= (CREDENTIAL.test(nameIn(pair)) ? MIN_DISTINCT : MIN_GENERATED))
      .flatMap((pair) => [valueIn(pair), unescaped(valueIn(pair))]);
  }

  /** The first address as it is stored. It shows where a value has to be given again. */
  get address(): string {
    const { origin, pathname } = this.outOf(this.start);
    return origin + pathname + this.query(() => HIDDEN);
  }

  /** Tells one site from another on the same host. A renewed token does not make another. */
  get identity(): string {
    const { origin, pathname } = this.outOf(this.start);
    const query = this.query((pair) => (CREDENTIAL.test(nameIn(pair)) ? HIDDEN : digest(pair).slice(0, 4)));
    return origin + pathname.replace(/\/(?:index\.html?)?$/, '') + query;
  }

  outOf(url: URL): URL {
    const clean = new URL(url);
    clean.pathname = url.pathname.replace(/;([^;/]*)/g, (whole, pair) => (this.isSecret(pair) ? '' : whole));
    clean.search = pairsOf(url)
      .filter((pair) => !this.isSecret(pair))
      .join('&');
    return clean;
  }

  /** For a message that names addresses. */
  outOfMessage(text: string): string {
    return text.replace(/https?:\/\/\S*[^\s.,]/g, (found) =>
      URL.canParse(found) ? this.outOf(new URL(found)).href : found,
    );
  }

  /** For a page that repeats the reader's token, as in an example. Markdown may have escaped any of its signs. */
  outOfPage(markdown: string): string {
    const patternOf = (value: string): RegExp =>
      new RegExp(
        value.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\\\?\\u{${sign.codePointAt(0)?.toString(16)}}`),
        'gu',
      );
    return this.values.reduce((text, value) => text.replace(patternOf(value), HIDDEN), markdown);
  }

  private isSecret(pair: string): boolean {
    return (
      this.typed.some((own) => unescaped(own) === unescaped(pair)) ||
      this.values.some((value) => unescaped(pair).includes(value)) ||
      SURELY_CREDENTIAL.test(nameIn(pair)) ||
      (CREDENTIAL.test(nameIn(pair)) && valueIn(pair).length >= MIN_GENERATED)
    );
  }

  private query(standIn: (pair: string) => string): string {
    const pairs = pairsOf(this.start).map((pair) =>
      this.typed.includes(pair) ? pair.slice(0, pair.indexOf('=') + 1) + standIn(pair) : pair,
    );
    return pairs.length > 0 ? `?${pairs.join('&')}` : '';
  }
}

/** As they are written, since a site may tell `%20` from `+`. */
function pairsOf({ search }: URL): string[] {
  return search === '' ? [] : search.slice(1).split('&');
}

function nameIn(pair: string): string {
  return pair.slice(0, Math.max(0, pair.indexOf('=')));
}

/** All of it, if it has no name. */
function valueIn(pair: string): string {
  return pair.slice(pair.indexOf('=') + 1);
}
