import path from 'node:path';
import { readState, writePrivateFile } from '../../core/host/files.ts';
import { GRACE_SECONDS } from '../../core/host/guarded.ts';
import { identify, isRunning, type ProcessId, terminate, thisProcess } from '../../core/host/processes.ts';
import { compactingHome } from './store-folder.ts';

/** Stops this home's JVM, and that of a compaction, if the process that started it is dead. Returns when they are gone. */
export async function stopLeftoverJvm(home: string): Promise<void> {
  for (const each of [home, compactingHome(path.join(home, 'neo4j'))]) {
    const record = readState<JvmRecord>(recordFile(each));
    if (record?.jvm && !isRunning(record.owner)) await terminate(record.jvm, GRACE_SECONDS * 1000);
  }
}

/** This home's JVM, if it runs. */
export function runningJvm(home: string): ProcessId | null {
  const jvm = readState<JvmRecord>(recordFile(home))?.jvm;
  return jvm && isRunning(jvm) ? jvm : null;
}

export function recordJvm(home: string, pid: number): void {
  const record: JvmRecord = { jvm: identify(pid), owner: thisProcess() };
  writePrivateFile(recordFile(home), JSON.stringify(record));
}

interface JvmRecord {
  jvm: ProcessId | null;
  owner: ProcessId;
}

function recordFile(home: string): string {
  return path.join(home, 'neo4j', 'process.json');
}
