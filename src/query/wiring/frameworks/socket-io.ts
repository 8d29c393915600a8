import type { Framework } from '../framework.ts';
import { emits, listens } from '../rules.ts';
import { textOf } from '../values.ts';

export default {
  isCommon: true,
  packages: ['socket.io', 'socket.io-client'],
  rules: {
    '{socket.io,socket.io.Server,type socket.io.Server,type socket.io.Socket}': (call) => call.make('socket.io.server'),
    'socket.io.server.{on,once}'(call) {
      if (!/^connect(ion)?$/.test(textOf(call.at(0)) ?? '')) return listens('to the server')(call);
      call.invoke(call.at(1), call.make('socket.io.server'));
      return call.receiver;
    },
    'socket.io.server{,.broadcast,.volatile,.sockets}.emit': emits('to the client'),
    'socket.io.server{,.broadcast}.{of,to,in,except,timeout}': (call) => call.make('socket.io.server'),
    '{socket.io-client,socket.io-client.io,socket.io-client.connect,type socket.io-client.Socket}': (call) =>
      call.make('socket.io-client.socket'),
    'socket.io-client.socket.{on,once}': listens('to the client'),
    'socket.io-client.socket.{emit,emitWithAck}': emits('to the server'),
  },
} satisfies Framework;
