// Limits on uploads and backups, which are gzipped JSON Lines.

import { gzipSync } from 'node:zlib';
import { UPLOAD_FORMAT } from '../../../dist/ingest/upload/parts.js';
import { chunksOf, fileWith, MIB } from './inputs.js';
import { UPLOAD_LIMIT } from './rig.js';

const HEADER = {
  lodegraph: 'upload',
  format: UPLOAD_FORMAT,
  root: '/uploaded',
  sourceKey: 'bench',
  pathHash: null,
  takeOver: true,
  basis: 'empty',
};
const SENT = `${UPLOAD_LIMIT / MIB} MiB`;
const SAYS_SENT = new RegExp(`${UPLOAD_LIMIT.toLocaleString('en-US')} bytes of gzip`);

/** A valid part, of about `bytes`. */
const line = (part, bytes = 0) => `${JSON.stringify(part).padEnd(bytes)}\n`;
const noDocuments = (bytes) => line({ part: 'documents', documents: [], removed: [] }, bytes);
const unbroken = () => gzipSync(Buffer.alloc(16 * MIB, ' '));

async function upload(rig, chunk, count) {
  const chunks = chunksOf(gzipSync(line(HEADER)), chunk, count);
  return rig.request('/projects/uploads/ingest/local', { token: await rig.remoteToken(), chunks });
}

async function restoreRemotely(rig, chunk, count) {
  return rig.request('/restore', { token: await rig.remoteToken(), chunks: chunksOf(chunk, chunk, count) });
}

function restore(rig, chunks) {
  return rig.served(['restore', fileWith('backup.jsonl.gz', Buffer.concat([...chunks]))], { project: 'restored' });
}

export const BODIES = [
  {
    limit: `An upload: here ${SENT}`,
    input: 'An upload of 4 GiB',
    code: 'TOO_LARGE',
    says: SAYS_SENT,
    attempt: (rig) => upload(rig, gzipSync(noDocuments(MIB), { level: 0 }), 4096),
  },
  {
    limit: `An upload: here ${SENT}`,
    input: '1 GiB of gzip that holds nothing',
    code: 'TOO_LARGE',
    says: SAYS_SENT,
    attempt: (rig) => upload(rig, Buffer.concat(Array(MIB / 32).fill(gzipSync(''))), 1640),
  },
  {
    limit: 'An upload: 32 times that unpacked',
    input: '8 GiB of valid lines in 8 MB',
    code: 'TOO_LARGE',
    says: /32 times that unpacked/,
    attempt: (rig) => upload(rig, gzipSync(noDocuments(8 * MIB)), 1024),
  },
  {
    limit: 'A line of an upload: 64 MB',
    input: 'An uploaded line of 8 GiB',
    code: 'TOO_LARGE',
    says: /64 MB/,
    attempt: (rig) => upload(rig, unbroken(), 512),
  },
  {
    limit: 'An upload: 256 MB of commits and tasks',
    input: '8 GiB of commits',
    code: 'TOO_LARGE',
    says: /256 MB of commits/,
    attempt: (rig) =>
      upload(rig, gzipSync(line({ part: 'commits', commits: [], hunks: [], blobs: [] }, 8 * MIB)), 1024),
  },
  {
    limit: `A remote restore: here ${SENT}`,
    input: 'A backup of 4 GiB',
    code: 'TOO_LARGE',
    says: SAYS_SENT,
    attempt: (rig) => restoreRemotely(rig, gzipSync(Buffer.alloc(MIB, ' '), { level: 0 }), 4096),
  },
  {
    limit: 'A line of a backup: 256 MB',
    input: "A backup's line of 8 GiB",
    code: 'TOO_LARGE',
    says: /256 MB/,
    attempt: (rig) => restore(rig, chunksOf(gzipSync('{'), unbroken(), 512)),
  },
  {
    limit: 'A line of either: 7 million values',
    input: '20 million objects in an upload',
    code: 'TOO_LARGE',
    says: /7 million/,
    attempt: (rig) => upload(rig, gzipSync(`[${'{},'.repeat(2e7)}{}]\n`), 1),
  },
  {
    limit: 'A line of either: 64 levels',
    input: '30 million levels in an upload',
    code: 'BAD_INPUT',
    says: /64 levels/,
    attempt: (rig) => upload(rig, gzipSync(`${'['.repeat(3e7)}${']'.repeat(3e7)}\n`), 1),
  },
];
