import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { refuseRemote, writeRename } from '../../src/clients/shared/rename.ts';
import { hashOf } from '../../src/core/edits.ts';
import { decodeText } from '../../src/core/text.ts';
import { scratchFolder } from '../support/repository.ts';

const source = (name) => `// café older\r\nlet ${name} = 1;\n`;
const FRESH = { freshness: 'FRESH', gaps: [] };

/** Saves some files, and gives a rename of `old` on the second line of each. */
function saved(contents, { movedTo = undefined as string, meta = FRESH as object } = {}) {
  const root = scratchFolder();
  const entries = Object.entries<string | Buffer>(contents);
  for (const [file, content] of entries) fs.writeFileSync(path.join(root, file), content);
  const files = entries.map(([file, content]) => ({ file, movedTo, hash: hashOf(decodeText(Buffer.from(content))) }));
  const edits = entries.map(([file]) => ({ file, line: 2, column: 5, length: 3, text: 'fresh' }));
  return {
    at: (file) => path.join(root, file),
    write: () => writeRename(root, { files, edits, meta } as never),
    all: () =>
      Object.fromEntries(fs.readdirSync(root).map((file) => [file, fs.readFileSync(path.join(root, file), 'utf8')])),
  };
}

test.for<[string, (text: string) => Buffer]>([
  ['a byte order mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16 with the high byte first', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
])('a file keeps %s and its line ends', ([, encode]) => {
  const { at, write } = saved({ 'a.ts': encode(source('old')) });
  write();
  expect(fs.readFileSync(at('a.ts'))).toEqual(encode(source('fresh')));
});

test.for<[string, string, (file: string) => void]>([
  ['has changed', 'CONFLICT', (file) => fs.appendFileSync(file, '\n')],
  ['is gone', 'CONFLICT', (file) => fs.rmSync(file)],
  ['is read-only', 'BAD_INPUT', (file) => fs.chmodSync(file, 0o444)],
  [
    'is a link out of the project',
    'REFUSED',
    (file) => {
      const outside = path.join(scratchFolder(), 'b.ts');
      fs.renameSync(file, outside);
      fs.symlinkSync(outside, file);
    },
  ],
])('nothing is written if the last file %s', ([, code, change]) => {
  const { at, write, all } = saved({ 'a.ts': source('old'), 'b.ts': source('old') });
  change(at('b.ts'));
  const before = all();
  expect(write).toThrow(expect.objectContaining({ code }));
  expect(all()).toEqual(before);
});

test('a file moves, but never over another', () => {
  const { at, write, all } = saved({ 'Old.java': source('old') }, { movedTo: 'New.java' });
  fs.writeFileSync(at('New.java'), 'mine');
  expect(write).toThrow(expect.objectContaining({ code: 'REFUSED' }));
  fs.rmSync(at('New.java'));
  write();
  expect(all()).toEqual({ 'New.java': source('fresh') });
});

test('a move that fails puts the texts back', () => {
  const { write, all } = saved({ 'a.java': source('old'), 'b.java': source('old') }, { movedTo: 'x'.repeat(300) });
  expect(write).toThrow();
  expect(all()).toEqual({ 'a.java': source('old'), 'b.java': source('old') });
});

test.for(['file_too_large', 'extraction_failed', 'not_checked_out', 'unreadable_folder'])(
  'nothing is written with the gap %s',
  (code) => {
    const { write, all } = saved({ 'a.ts': source('old') }, { meta: { ...FRESH, gaps: [{ code, message: '' }] } });
    expect(write).toThrow(expect.objectContaining({ code: 'REFUSED' }));
    expect(all()).toEqual({ 'a.ts': source('old') });
  },
);

test('nothing is written from a stale snapshot, or through a service on another machine', async () => {
  const { write, all } = saved({ 'a.ts': source('old') }, { meta: { freshness: 'STALE_WITH_RISK', gaps: [] } });
  expect(write).toThrow(expect.objectContaining({ code: 'REFUSED' }));
  expect(all()).toEqual({ 'a.ts': source('old') });
  await expect(refuseRemote({ sharesDisk: async () => false } as never)).rejects.toMatchObject({ code: 'REFUSED' });
});
