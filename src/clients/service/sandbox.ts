import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { LodeError } from '../../core/errors.ts';
import { lockHolder } from '../../core/host/lock.ts';
import { LOOPBACK, listen } from '../../core/host/network.ts';
import { within } from '../../core/timing.ts';
import { IN_A_SANDBOX } from '../../server/process/home.ts';
import { readRecord, serviceLock } from '../../server/process/record.ts';

const CONNECT_MS = 2000;
/** A service closes its port a moment before it lets go of its lock. */
const SETTLE_MS = 1000;

/** Whether the home's service runs and listens, but on a loopback that this process may not use or does not share. */
export async function isCutOff(home: string): Promise<boolean> {
  const isRefused = async (): Promise<boolean> => {
    const { pid, port } = readRecord(home) ?? {};
    return port !== undefined && pid === lockHolder(serviceLock(home))?.pid && !(await canConnect(port));
  };
  return (await isRefused()) && sleep(SETTLE_MS).then(isRefused);
}

export function cutOff(): LodeError {
  return new LodeError(
    'UNAVAILABLE',
    `The service is running, but a sandbox or container keeps this command from it. ${IN_A_SANDBOX} From a container, set LODE_URL and LODE_TOKEN.`,
  );
}

/** A service that is started without loopback could serve nobody, and would keep a useful one from starting. */
export async function checkLoopback(): Promise<void> {
  const server = net.createServer((socket) => socket.destroy());
  const hasLoopback = await listen(server, 0).then(canConnect, () => false);
  server.close();
  if (!hasLoopback)
    throw new LodeError(
      'UNAVAILABLE',
      `The service needs ${LOOPBACK}, which this command may not use. ${IN_A_SANDBOX}`,
    );
}

/** The system accepts a connection even for a program that hangs, or lets it wait. Only a barrier refuses it. */
async function canConnect(port: number): Promise<boolean> {
  const socket = net.connect(port, LOOPBACK).on('error', () => {});
  try {
    await within(CONNECT_MS, once(socket, 'connect'));
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
