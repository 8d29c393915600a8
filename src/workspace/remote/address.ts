import { unescape as unescaped } from 'node:querystring';
import { LodeError } from '../../core/errors.ts';
import { HIDDEN, Secrets } from './crawl/secrets.ts';

/** A GitHub repository, as a user named it. */
export interface Repository {
  /** `owner/name`. */
  name: string;
  /** What git is given. */
  remote: string;
  /** What follows `/tree/`: a ref, and perhaps a folder. Only the repository can tell where the one ends. */
  tree?: string;
  /** What is stored and shown. */
  address: string;
  /** `user:password`, if they were typed. */
  credentials?: string;
}

const SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;
const WITHOUT_SCHEME = /^(?:[^/\s]*@)?(?:www\.)?github\.com[:/]/i;
const SCP_STYLE = /^[\w.-]+@[\w.-]+:/;
const REPOSITORY_PATH = /^\/([\w-]+)\/([\w.-]+?)(?:\.git)?(?:\/tree\/(.+?))?\/*$/;

/** The errors here and below do not repeat the text, which may hold a password. */
export function parseRepository(text: string): Repository {
  const url = parsed(withScheme(text.trim()));
  const isSsh = url?.protocol === 'ssh:';
  const hosts = isSsh ? ['github.com', 'github.com:22', 'ssh.github.com:443'] : ['github.com', 'www.github.com'];
  if (!url || !(isSsh || isWeb(url)) || !hosts.includes(url.host.toLowerCase()))
    throw new LodeError(
      'BAD_INPUT',
      'Only repositories on github.com are cloned. Clone any other yourself and name its folder, or read a site with --crawl.',
    );
  const [, owner, repository, tree] = REPOSITORY_PATH.exec(url.pathname) ?? [];
  if (!owner || !repository)
    throw new LodeError(
      'BAD_INPUT',
      'A repository is named as https://github.com/owner/name, with /tree/<ref> after it for a branch, tag or commit.',
    );
  const name = `${owner}/${repository}`;
  const ssh = SCHEME.test(text.trim()) ? `ssh://git@${url.host.toLowerCase()}/` : 'git@github.com:';
  const page = `${isSsh ? ssh : 'https://github.com/'}${name}`;
  const hasCredentials = !isSsh && (url.username !== '' || url.password !== '');
  return {
    name,
    remote: `${page}.git`,
    tree: tree && unescaped(tree),
    address: tree ? `${page}/tree/${tree}` : page,
    credentials: hasCredentials ? `${unescaped(url.username)}:${unescaped(url.password)}` : undefined,
  };
}

/** The page that a crawl starts at. */
export function parseSite(text: string): URL {
  const url = parsed(text.trim());
  if (!url || !isWeb(url))
    throw new LodeError('BAD_INPUT', '--crawl takes an address that starts with https:// or http://.');
  if (url.username !== '' || url.password !== '')
    throw new LodeError('BAD_INPUT', 'A crawl does not sign in. Leave the user name and password out of the address.');
  url.hash = '';
  if (url.search.split(/[?&=]/).includes(HIDDEN))
    throw new LodeError(
      'BAD_INPUT',
      `The values in this site's address may be secret, so they were not kept. Put them in place of ${HIDDEN}, and give it to --crawl: ${new Secrets(url).address}`,
    );
  return url;
}

export function parsed(text: string, base?: URL): URL | undefined {
  return URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
}

function withScheme(text: string): string {
  if (SCHEME.test(text)) return text.replace(/^git\+/i, '');
  return SCP_STYLE.test(text) ? `ssh://${text.replace(/:\/?/, '/')}` : `https://${text}`;
}

function isWeb({ protocol }: URL): boolean {
  return protocol === 'https:' || protocol === 'http:';
}

export const ONLY_THE_CLI =
  'and only the command line fetches. Run in a terminal: lode index <GitHub URL>, or lode index --crawl <URL>';

/** Whether a text that is no existing path was meant as an address. */
export function isAddress(text: string): boolean {
  return [SCHEME, WITHOUT_SCHEME, SCP_STYLE].some((form) => form.test(text.trim()));
}

/** For what takes paths from GraphQL and MCP. The error does not repeat the text, which may hold a password. */
export function refuseAddress(text: string): void {
  if (isAddress(text)) throw new LodeError('BAD_INPUT', `That is an address, ${ONLY_THE_CLI}`);
}
