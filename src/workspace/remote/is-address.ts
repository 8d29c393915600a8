import { LodeError } from '../../core/errors.ts';

export const SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;
const WITHOUT_SCHEME = /^(?:[^/\s]*@)?(?:www\.)?github\.com[:/]/i;
export const SCP_STYLE = /^[\w.-]+@[\w.-]+:/;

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
