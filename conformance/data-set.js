import { graphOfFile } from '../dist/extract/index-file.js';
import { writeSot } from '../dist/extract/kloc/own/write.js';
import { Judge } from './answers/compare.js';
import { ask, viewOf } from './ask.js';
import { groupBy } from './collections.js';
import { compareContext } from './context/compare.js';
import { find, readJson, readJsonLines } from './files.js';
import { checkForms } from './forms.js';
import { compareGraphs } from './graph/compare.js';
import { checkSample } from './sample.js';

/** Every check that a folder has the files for, as `[title, results]`. A result is `{ faults, unexplained }`. */
export async function checkDataSet(folder) {
  const forms = await checkForms(folder);
  const rows = forms.length > 0 ? [['forms', forms]] : [];
  const [indexFile, sotFile, answersFile] = ['index.json', 'sot.json', 'answers.jsonl'].map((name) =>
    find(folder, name),
  );
  if (!sotFile) return rows;

  const graph = await graphOfFile({ file: indexFile });
  const sotText = [...writeSot(graph, { sources: false })].join('');
  const sot = readJson(sotFile);
  const texts = new Map(graph.files.map(({ path, text }) => [path, text]));
  const graphs = compareGraphs({ index: readJson(indexFile), upstream: sot, ours: JSON.parse(sotText), texts });
  const omitted = graphs.omissions.map((reason) => ({ faults: [], unexplained: [reason] }));
  rows.push(['nodes', graphs.nodes], ['edges', [...graphs.edges, ...omitted]]);
  if (!answersFile) return rows;

  const judge = new Judge(graphs);
  const view = viewOf(graph);
  const answers = [];
  for (const recorded of readJsonLines(answersFile)) {
    const [command, symbol, ...flags] = recorded.args;
    // Upstream's own spelling is asked wherever it finds anything.
    let args = recorded.args;
    let ours = await ask(view, args);
    if (ours.exit !== 0 && recorded.exit === 0) {
      args = [command, judge.ourName(symbol), ...flags];
      ours = await ask(view, args);
    }
    const result =
      command === 'context'
        ? await compareContext({ args: recorded.args, upstream: recorded.output, ours: ours.output, view, sot })
        : judge.compare(recorded.args, recorded, ours);
    answers.push({ ...result, title: recorded.args.join(' '), args, ours });
  }
  return [...rows, ...groupBy(answers, ({ args }) => args[0]), ['real CLI', checkSample(sotText, answers)]];
}
