import type { IncomingMessage } from 'node:http';
import { Socket } from 'node:net';

const LINGER_MS = 5000;

/**
 * Node closes a connection as soon as its last answer is written. A client that is still sending then gets a reset,
 * and never learns why it was refused. So what it sends is dropped for a while first.
 */
export function lingerAfterRefusal(request: IncomingMessage): void {
  const { socket } = request;
  socket.destroySoon = () => {
    if (request.complete) return Socket.prototype.destroySoon.call(socket);
    request.resume();
    const timer = setTimeout(() => socket.destroy(), LINGER_MS).unref();
    socket.end().on('close', () => clearTimeout(timer));
  };
}
