import { CORPORA, prepareCorpus } from '../setup/corpora.js';
import { Service } from '../setup/service.js';
import { timeCommands } from './commands.js';
import { Figures } from './figures.js';
import { measureIdle, timeIndexAfterIdle, usedService } from './resting.js';
import { timeScale } from './scale.js';

/** The table of speed. Without a KLOC index, it lacks the rows about a large dataset. */
export async function reportSpeed(report, klocIndex) {
  // Node reads such a file at every start, which can take longer than the rest of either tool's command.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const figures = new Figures(report);
  const corpora = Object.keys(CORPORA).map(prepareCorpus);
  const service = await Service.start();
  const costs = [];
  for (const corpus of corpora) costs.push(await timeCommands(figures, service, corpus));
  if (klocIndex) await timeScale(figures, service, klocIndex);
  const withModel = await usedService(corpora[0]);
  await measureIdle(figures, [service, withModel]);
  await timeIndexAfterIdle(figures, service, corpora[0]);
  for (const each of [service, withModel]) each.stop();

  report.section('Speed');
  report.table(figures.rows, klocIndex && 'speed');
  report.table(costs, klocIndex && 'cold index');
}
