import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { UploadBody } from '../../../src/clients/upload/body.ts';
import { addCommits } from '../../../src/clients/upload/commits.ts';
import { MAX_REMOTE_LINE, withLines } from '../../../src/server/routes/body-lines.ts';
import { repository } from '../../support/repository.ts';

test('commits with more diffs than a line holds are all sent, the newest with theirs', async () => {
  const repo = repository({});
  const ids = Array.from({ length: 20 }, (_, version) => {
    repo.write({ 'generated.ts': `// ${String(version % 10).repeat(996)}\n`.repeat(1900) + version });
    return repo.commit();
  }).reverse();
  const lines: string[] = [];
  const parcel = Object.assign(new UploadBody(), { addJson: async (json: string) => void lines.push(json) });
  await addCommits(parcel, repo.root, ids[0], []);
  expect(Math.max(...lines.map((line) => Buffer.byteLength(line)))).toBeLessThan(MAX_REMOTE_LINE);
  const parts = lines.map((line) => JSON.parse(line));
  const commits = parts.flatMap((part) => part.commits);
  expect(commits.map(({ id }) => id)).toEqual(ids);
  const [{ before, after }] = commits[0].files;
  expect(parts.flatMap(({ hunks }) => hunks.map(([blobs]) => blobs))).toContain(`${before}..${after}`);
});

test('a line with millions of values is refused before it is parsed, but not one with as much text', async () => {
  const read = (line: string) =>
    withLines(Object.assign(Readable.from([gzipSync(line)]), { headers: {} }), Infinity, (lines) => lines.next());
  await expect(read(`{"files":[${'{},'.repeat(4e6)}`)).rejects.toThrow('over 7 million keys and values');
  const files = Array(10_000).fill('"{},:['.repeat(300));
  expect(JSON.parse((await read(JSON.stringify({ files }))).value).files).toHaveLength(files.length);
});
