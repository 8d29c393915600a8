import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { LodeError, messageOf } from '../../core/errors.ts';
import { makePrivateFolder, readState, writePrivateFile } from '../../core/host/files.ts';
import { LOOPBACK, listenPreferring } from '../../core/host/network.ts';
import type { Database, DatabaseOptions } from './database.ts';
import { type Installation, neo4jFailure, startJvm } from './jvm.ts';
import { runningJvm } from './leftover.ts';
import { type Ports, writeSettings } from './settings.ts';
import { isDeleted, keepStore, prepareStore, USERNAME } from './store-folder.ts';
import { supervise } from './supervise.ts';

/** Starts the home's private Neo4j. Restarts keep its ports, so a driver's connection stays good. */
export async function startManaged(context: Required<DatabaseOptions>, installation: Installation): Promise<Database> {
  const { home, onProgress } = context;
  const { disk } = installation;
  const other = runningJvm(home);
  if (other) throw new LodeError('REFUSED', `The Neo4j of ${home} is already running (pid ${other.pid}).`);

  const folder = path.join(home, 'neo4j');
  makePrivateFolder(home);
  makePrivateFolder(folder);
  const launch = async () => {
    const password = prepareStore(folder);
    const ports = await choosePorts(folder);
    writeSettings(folder, ports, installation.memory, context.settings);
    return { password, ports, jvm: await startJvm(context, installation) };
  };
  onProgress('Starting Neo4j');
  const { password, ports, jvm } = await launch().catch((error) => {
    // Another program can take a port in the seconds between our choosing it and Neo4j's binding it.
    if (error instanceof LodeError && error.details.isPortTaken) return launch();
    throw error;
  });
  keepStore(folder);
  disk.setSpareAside();

  return {
    connection: { uri: `bolt://${LOOPBACK}:${ports.bolt}`, username: USERNAME, password, database: 'neo4j' },
    browserUrl: `http://${LOOPBACK}:${ports.http}/browser/?dbms=bolt://${USERNAME}@${LOOPBACK}:${ports.bolt}`,
    disk,
    isDeleted: () => isDeleted(folder),
    ...supervise(jvm, {
      async restart(signal) {
        // Neo4j would make a new store, with its well-known password.
        if (isDeleted(folder))
          throw new LodeError('UNAVAILABLE', 'Its files were deleted. The next command makes new ones.');
        return startJvm({ ...context, signal }, installation);
      },
      onRestart: () => onProgress('Restarting Neo4j'),
      crashLoop: (deaths, last) =>
        neo4jFailure(
          home,
          `died ${deaths} times in a row, and was not restarted.${last ? ` ${messageOf(last).split('\n')[0]}` : ''}`,
        ),
    }),
  };
}

/** Keeps the last run's ports where they are free, so that a Browser tab goes on working. */
async function choosePorts(folder: string): Promise<Ports> {
  const file = path.join(folder, 'ports.json');
  const previous = readState<Ports>(file);
  const [bolt, http] = [net.createServer(), net.createServer()];
  // A client of the last run may connect meanwhile, and an open connection would hold up the close.
  for (const server of [bolt, http]) server.on('connection', (socket) => socket.destroy());
  const ports = {
    bolt: await listenPreferring(bolt, previous?.bolt),
    http: await listenPreferring(http, previous?.http),
  };
  await Promise.all([bolt, http].map((server) => once(server.close(), 'close')));
  writePrivateFile(file, JSON.stringify(ports));
  return ports;
}
