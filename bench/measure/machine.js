import { readFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findJava } from '../../dist/core/host/java.js';
import { NEO4J_VERSION } from '../../dist/store/neo4j/download.js';
import { ORACLE_VERSION, PEER_VERSION } from '../setup/tools.js';
import { REPOSITORY } from '../support/paths.js';
import { SEED } from '../support/random.js';

export async function reportMachine(report, corpora) {
  const versionOf = (folder) => JSON.parse(readFileSync(path.join(REPOSITORY, folder, 'package.json'), 'utf8')).version;
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB`;
  const facts = {
    Hardware: `${os.cpus()[0]?.model ?? 'Unknown processor'}, ${os.availableParallelism()} cores, ${memory}`,
    System: `${os.type()} ${os.arch()}, Node ${process.versions.node}`,
    Lodegraph: `${versionOf('.')}, on TypeScript ${versionOf('node_modules/typescript')}`,
    Database: `Neo4j ${NEO4J_VERSION}, on Java ${(await findJava(process.env)).version}`,
    ...(corpora.length > 0 && {
      Peer: `CodeGraph ${PEER_VERSION}`,
      Oracle: `TypeScript ${ORACLE_VERSION}`,
      Corpora: corpora.map(({ name, version }) => `${name} ${version}`).join(', '),
    }),
    Seed: SEED,
  };
  report.section('Hardware and versions');
  report.table(Object.entries(facts).map(([What, Used]) => ({ What, Used })));
}
