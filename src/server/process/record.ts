import { createHash } from 'node:crypto';
import path from 'node:path';
import type { ErrorCode } from '../../core/errors.ts';
import { readState, writePrivateFile } from '../../core/host/files.ts';
import { LOOPBACK } from '../../core/host/network.ts';
import type { Release } from '../../core/host/package.ts';
import { externalConnection } from '../../store/neo4j/database.ts';
import type { Handover } from './handover.ts';

/** What a home's latest service tells clients. It stays after that service ends, with its port and any failure. */
export interface ServiceRecord {
  /** Random for each run. `/health` repeats it, which shows that no other program has the port by now. */
  instance: string;
  pid: number;
  release?: Release;
  /** Set unless a client launched it. */
  isForeground?: boolean;
  port?: number;
  browserUrl: string | null;
  database: DatabaseChoice;
  /** The format of the home's private store when it was last opened. */
  ownFormat?: number;
  /** From when it agrees to be replaced until the next service has started. It may hold secrets. */
  handover?: Handover;
  failure?: { code: ErrorCode; message: string; details?: Record<string, unknown> };
}

export function readRecord(home: string): ServiceRecord | null {
  const record = readState<ServiceRecord>(recordFile(home));
  return record?.instance ? record : null;
}

export function writeRecord(home: string, record: ServiceRecord): void {
  writePrivateFile(recordFile(home), JSON.stringify(record));
}

export function urlOf(record: ServiceRecord): string {
  return `http://${LOOPBACK}:${record.port}`;
}

/** The lock that a home's service holds for as long as it runs. */
export function serviceLock(home: string): string {
  return path.join(home, 'service.lock');
}

/** Which database the settings select, with no password in it. Null is the managed one. */
export type DatabaseChoice = { address: string; fingerprint: string } | null;

export function databaseChoice(env: NodeJS.ProcessEnv): DatabaseChoice {
  const connection = externalConnection(env);
  if (!connection) return null;
  return {
    address: connection.uri.replace(/\/\/.*@/, '//'),
    fingerprint: createHash('sha256').update(JSON.stringify(connection)).digest('hex'),
  };
}

function recordFile(home: string): string {
  return path.join(home, 'service.json');
}

/** The body of `GET /health`, which anyone on this machine may read. */
export interface Health {
  instance: string;
  /** `starting` also covers a restart of the database. */
  state: 'starting' | 'ready' | 'stopping';
  /** A few words for a person who waits. */
  phase: string;
  /** Set while an index run waits for a compiler that does nothing. */
  isStalled?: true;
}
