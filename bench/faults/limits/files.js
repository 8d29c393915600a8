// Limits on files and folders. `lode map` reads them as the service does, in a process that has done nothing else.

import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { temporaryFolder } from '../../support/paths.js';
import { chunksOf, fileWith, folderWith, GIB, MIB, padded, repeated } from './inputs.js';

const map = (rig, source) => rig.command(['map', source, '-o', path.join(temporaryFolder(), 'sot.json')]);
const index = (rig, source) => rig.served(['index', source], { project: path.basename(source) });
const bomb = () =>
  fileWith(
    'bomb.json.gz',
    Buffer.concat([...chunksOf(gzipSync('{"nodes": ['), gzipSync(Buffer.alloc(16 * MIB, ' ')), 1024)]),
  );

/** A folder with some code, and a file of 1 GiB. */
function folderWithLarge(file) {
  const root = folderWith({ 'a.ts': 'export const a = 1;\n', [file]: '' });
  padded(path.join(root, file), GIB);
  return root;
}

export const FILES = [
  {
    limit: 'A source file: 4 MiB',
    input: 'A script of 1 GiB',
    code: 'file_too_large',
    says: /4 MiB/,
    attempt: (rig) => index(rig, folderWithLarge('large.ts')),
  },
  {
    limit: 'A source file: 4 MiB',
    input: 'Markdown of 1 GiB',
    code: 'unread_document',
    says: /4 MiB/,
    attempt: (rig) => index(rig, folderWithLarge('large.md')),
  },
  {
    limit: 'Markdown: 5,000 sections',
    input: '300,000 headings',
    code: 'unread_document',
    says: /5000 sections/,
    attempt: (rig) => index(rig, folderWith({ 'long.md': repeated(300_000, (at) => `# ${at}\nx\n`) })),
  },
  {
    limit: '`.lodeignore`: 1 MiB',
    input: 'Rules of 1 GiB',
    code: 'BAD_INPUT',
    says: /1 MiB/,
    attempt: (rig) => map(rig, folderWithLarge('.lodeignore')),
  },
  {
    limit: 'A folder: 200,000 source files',
    input: '200,001 files',
    code: 'BAD_INPUT',
    says: /limit is 200000/,
    attempt(rig) {
      const root = temporaryFolder();
      for (let at = 0; at <= 200_000; at++) writeFileSync(path.join(root, `f${at}.ts`), '');
      return map(rig, root);
    },
  },
  {
    limit: 'An index file: 2 GiB',
    input: 'An index of 3 GiB',
    code: 'BAD_INPUT',
    says: /larger than 2048 MiB/,
    attempt: (rig) => index(rig, padded(fileWith('huge.json', '{'), 3 * GIB)),
  },
  {
    limit: 'An index file: 200 times its packed size',
    input: '16 MB of gzip that hold 16 GiB',
    code: 'BAD_INPUT',
    says: /200 times/,
    attempt: (rig) => index(rig, bomb()),
  },
  {
    limit: 'An index file: 200 times its packed size',
    input: 'A ZIP of 256 MiB of zeros',
    code: 'BAD_INPUT',
    says: /200 times/,
    attempt: (rig) =>
      map(rig, fileWith('bomb.kloc', zipSync({ 'index.scip': new Uint8Array(256 * MIB) }, { level: 1 }))),
  },
  {
    limit: 'A `.kloc` archive: 256 MiB',
    input: 'A ZIP of 1 GiB',
    code: 'BAD_INPUT',
    says: /more than 256 MiB/,
    attempt: (rig) => map(rig, padded(fileWith('index.kloc', 'PK\x03\x04'), GIB)),
  },
  {
    limit: 'A `.kloc` archive: 1,000 entries',
    input: '60,000 entries',
    code: 'BAD_INPUT',
    says: /1000 entries/,
    attempt(rig) {
      const entries = Array.from({ length: 60_000 }, (_, at) => [`f${at}`, new Uint8Array()]);
      return map(rig, fileWith('index.kloc', zipSync(Object.fromEntries(entries), { level: 0 })));
    },
  },
  {
    limit: 'A record of an index: 128 MiB',
    input: 'A JSON string of 1 GiB',
    code: 'BAD_INPUT',
    says: /more than 128 MiB/,
    attempt: (rig) => map(rig, padded(fileWith('index.json', '{"nodes": ["'), GIB)),
  },
  {
    limit: 'A record of an index: 128 MiB',
    input: 'A SCIP document of 1 GiB',
    code: 'BAD_INPUT',
    says: /more than 128 MiB/,
    attempt: (rig) =>
      map(rig, padded(fileWith('index.scip', Buffer.from([0x12, 0x80, 0x80, 0x80, 0x80, 0x04])), GIB + 6)),
  },
  {
    limit: 'A record of an index: 64 levels',
    input: '50 million levels in a record',
    code: 'BAD_INPUT',
    says: /64 levels/,
    attempt: (rig) => map(rig, fileWith('index.json', `{"nodes": ${'['.repeat(5e7)}`)),
  },
  {
    limit: 'An import of observations: 200 MB',
    input: 'A file of 1 GiB',
    code: 'BAD_INPUT',
    says: /200 MB/,
    attempt: (rig) => rig.command(['observations', 'import', padded(fileWith('notes.jsonl', ''), GIB)]),
  },
  {
    limit: 'An import of observations: 200 MB',
    input: '1 GiB on standard input',
    code: 'BAD_INPUT',
    says: /200 MB/,
    attempt: (rig) =>
      rig.command(['observations', 'import', '-'], { chunks: chunksOf('{', Buffer.alloc(MIB, ' '), 1024) }),
  },
  {
    limit: "Beads' tasks: 100 MB",
    input: 'Tasks of 1 GiB',
    code: 'unread_tasks',
    says: /100 MB/,
    async attempt(rig) {
      const root = folderWithLarge('.beads/issues.jsonl');
      await index(rig, root);
      return rig.served(['tasks'], { project: path.basename(root) });
    },
  },
];
