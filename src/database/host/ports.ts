import { once } from 'node:events';
import type net from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Listens on the preferred loopback port if it is free, else on any. Returns the port. */
export function listenPreferring(server: net.Server, preferred: number | undefined): Promise<number> {
  return listen(server, preferred ?? 0).catch(() => listen(server, 0));
}

export async function listen(server: net.Server, port: number): Promise<number> {
  await once(server.listen(port, LOOPBACK), 'listening');
  return (server.address() as net.AddressInfo).port;
}
