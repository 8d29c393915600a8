import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import http from 'node:http';
import { LodeError, messageOf } from '../../core/errors.ts';
import { LOOPBACK } from '../../core/host/network.ts';

const EVERYWHERE = ['0.0.0.0', '::'];

/** The service's sockets: one on loopback, where this machine's commands look for it, and one for `--host`. */
export class Listeners {
  private readonly servers: http.Server[] = [];

  /** A port that was `asked` for must be had. Otherwise the `previous` run's is kept if it is free. Returns the port. */
  async open(
    handle: http.RequestListener,
    { host = LOOPBACK, asked, previous }: { host?: string; asked?: number; previous?: number },
  ): Promise<number> {
    const { address } = await lookup(host.replace(/^\[(.*)\]$/, '$1')).catch(() => {
      throw new LodeError(
        'BAD_INPUT',
        `--host takes an address or name of this machine, such as 0.0.0.0, and not "${host}".`,
      );
    });
    const addresses = EVERYWHERE.includes(address) ? [address] : [...new Set([LOOPBACK, address])];
    const listen = async (wanted: number): Promise<number> => {
      this.close();
      let port = wanted;
      for (const address of addresses) {
        // An index request may upload and work for as long as it needs, so there is no timeout.
        const server = http.createServer({ requestTimeout: 0, headersTimeout: 60_000 }, handle);
        this.servers.push(server);
        await once(server.listen(port, address), 'listening');
        port = (server.address() as { port: number }).port;
      }
      return port;
    };
    const opening = asked === undefined ? listen(previous ?? 0).catch(() => listen(0)) : listen(asked);
    return opening.catch((error) => {
      if (error.code === 'EADDRNOTAVAIL')
        throw new LodeError('BAD_INPUT', `${host} is not an address of this machine.`);
      throw new LodeError(
        'UNAVAILABLE',
        `Cannot listen on port ${asked ?? 0} (${messageOf(error)}). Set another LODE_PORT.`,
      );
    });
  }

  close(): void {
    for (const server of this.servers.splice(0)) server.close().closeAllConnections();
  }
}
