import { copyOf } from '../setup/editor.js';
import { Peer } from '../setup/peer.js';
import { Service } from '../setup/service.js';
import { count, percentile, seconds } from '../support/numbers.js';
import { step } from '../support/report.js';

const STARTS = 3;

/** What a new user waits for: a first index in an empty home, and a first answer after a stop, with default settings. */
export async function reportStopped(report, corpora) {
  const rows = [];
  for (const { name, root: original } of corpora) {
    step(`Indexing ${name} in a new home`);
    const [root, peer, service] = [copyOf(original), new Peer(original), Service.stopped({ withModel: true })];
    const theirIndex = await peer.index();
    const indexed = await service.lode(root, 'index');
    await service.locate();
    const [ours, theirs] = [[], []];
    for (const symbol of (await service.graphOf(indexed).calledNames()).slice(0, STARTS)) {
      service.stop();
      theirs.push(await peer.timeCallers(symbol));
      ours.push((await service.lode(root, 'callers', symbol)).seconds);
    }
    service.stop();
    rows.push({
      Corpus: name,
      Files: count(indexed.files),
      'First `lode index`': seconds(indexed.seconds),
      "CodeGraph's": seconds(theirIndex),
      'First `lode callers` after a stop': seconds(percentile(ours, 50)),
      "CodeGraph's query": seconds(percentile(theirs, 50)),
    });
  }
  report.section('From a stopped service');
  report.table(rows, 'stopped');
}
