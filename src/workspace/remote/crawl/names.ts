import { attempt } from '../../../core/errors.ts';

const MAX_NAME_BYTES = 240;
const MAX_PATH_BYTES = 700;
/** What a file system or a shell gives a meaning to, and the escape itself. */
const UNSAFE = /[^\w.%+,@~\u0080-\u{10ffff}-]|^\.|\.$/gu;
/** Folders that would be left out of an index, clash with a page's file, or be a device on Windows. */
const RESERVED_FOLDER = /^(?:node_modules|con|prn|aux|nul|com\d|lpt\d)$|\.md$/i;
const RESERVED_PAGE = /^(?:index|con|prn|aux|nul|com\d|lpt\d)$/i;

/**
 * The file for a page, such as `guide/install.md`, or undefined if its name would be too long. Nothing is lost, so a hit in
 * any snapshot has its address with no table beside it. No part is empty or starts with a dot, so it cannot lead elsewhere.
 */
export function fileOfPage({ pathname, search }: URL): string | undefined {
  const folders = readable(pathname).split('/').slice(1);
  const page = (folders.pop() as string) + readable(search);
  const parts = [
    ...folders.map((name) => (name === '' ? '=' : escaped(name, RESERVED_FOLDER))),
    `${page === '' ? 'index' : escaped(page, RESERVED_PAGE)}.md`,
  ];
  const file = parts.join('/');
  const fits =
    Buffer.byteLength(file) <= MAX_PATH_BYTES && parts.every((part) => Buffer.byteLength(part) <= MAX_NAME_BYTES);
  return fits ? file : undefined;
}

/** The reverse, given any address on the site. */
export function pageOfFile(site: string, file: string): string {
  const path = file
    .replace(/(?<=^|\/)index\.md$|\.md$/, '')
    .replace(/=([\dA-F]{2})?/g, (_, code?: string) => (code ? String.fromCharCode(Number.parseInt(code, 16)) : ''));
  return new URL(`${new URL(site).origin}/${path}`).href;
}

/** With the letters of other scripts spelt out. A URL escapes them again by itself. */
function readable(text: string): string {
  return text.replace(/(?:%[89A-F][\dA-F])+/g, (bytes) => {
    const letters = attempt(() => decodeURIComponent(bytes));
    return letters && /^[\p{L}\p{N}\p{M}]+$/u.test(letters) ? letters : bytes;
  });
}

function escaped(name: string, reserved: RegExp): string {
  const code = (character: string): string => `=${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  const safe = name.replace(UNSAFE, code);
  return reserved.test(safe) ? safe.replace(/.$/, code) : safe;
}
