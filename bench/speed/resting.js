import { setTimeout as sleep } from 'node:timers/promises';
import { KEEP_WARM_MS } from '../../dist/core/timing.js';
import { copyOf } from '../setup/editor.js';
import { Peer } from '../setup/peer.js';
import { Service } from '../setup/service.js';
import { gigabytes, seconds } from '../support/numbers.js';
import { step } from '../support/report.js';

const WATCHED_SECONDS = 120;

/** A service that has used its model and a compiler. */
export async function usedService(corpus) {
  const service = await Service.start({ withModel: true });
  await service.index(copyOf(corpus.root));
  return service;
}

/** Leaves services alone, and gives the worst of what they then take, each with its database. */
export async function measureIdle(figures, services) {
  step('Leaving the services idle');
  await sleep(KEEP_WARM_MS + 30_000);
  const usages = await Promise.all(services.map((service) => service.usage(() => sleep(1000 * WATCHED_SECONDS))));
  const worst = (of) => Math.max(...usages.map(({ usage }) => of(usage)));
  figures.limit(
    'Memory of an idle service with Neo4j',
    worst(({ peak, neo4j }) => peak + neo4j),
    1.5e9,
    gigabytes,
  );
  const share = worst(({ cpu }) => (100 * (cpu.service + cpu.others + cpu.neo4j)) / WATCHED_SECONDS);
  figures.limit('Its use of one core', share, 1, (percent) => `${percent.toFixed(1)} %`);
}

/** By then the service has ended its extraction thread, and Neo4j has shrunk its heap. */
export async function timeIndexAfterIdle(figures, service, { name, root }) {
  const theirs = await new Peer(root).index();
  const ours = await service.index(copyOf(root));
  figures.ratio(`Cold index of ${name} after that rest`, ours.seconds, theirs, 1.5, seconds);
}
