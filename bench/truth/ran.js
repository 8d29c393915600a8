import { groupBy } from '../../dist/core/collections.js';
import { shuffled } from '../support/random.js';

const IMPACTS = 50;

const CALLERS = `query ($symbol: String!) {
  callers(symbol: $symbol, impl: true, limit: 2000) {
    total truncated items { sites { file line } }
    passedAsValue { total items { sites { file line } } }
    entryPoints { kind } meta { complete }
  }
}`;
const IMPACT = 'query ($symbol: String!) { impact(symbols: [$symbol], limit: 1) { testsComplete tests { file } } }';

/** Holds `callers` and `impact` against the functions that ran under a project's tests. */
export async function compareWithTrace(graph, trace) {
  const symbols = await graph.symbols(['Function', 'Method'], 'id fqn name file startLine endLine');
  const named = groupBy(symbols, ({ file, name }) => `${file} ${name}`);
  // A function that is no declaration, such as a local callback, cannot be asked about.
  const ran = shuffled(trace.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line)).flatMap((record) => {
    const { file, name, line } = record;
    const around = named
      .get(`${file} ${name}`)
      ?.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
    return around?.length ? { ...record, symbol: around.toSorted((a, b) => b.startLine - a.startLine)[0] } : [];
  });
  if (ran.length === 0) throw new Error('The trace has no function of the graph.');
  const wrongCallers = [];
  let complete = 0;
  for (const { symbol, callers: real } of ran) {
    const { callers } = await graph.ask(CALLERS, { symbol: symbol.id });
    if (!callers.meta.complete) continue;
    complete++;
    const sites = [...callers.items, ...callers.passedAsValue.items].flatMap((item) => item.sites);
    const lacking = real.find(
      ({ file, from, to }) => !sites.some((at) => at.file === file && from <= at.line && at.line <= to),
    );
    if (sites.length + callers.entryPoints.length === 0) wrongCallers.push(`${symbol.fqn} has no callers`);
    else if (lacking && !callers.truncated) wrongCallers.push(`${symbol.fqn} lacks ${lacking.file}:${lacking.from}`);
  }
  const wrongImpacts = [];
  let completeImpacts = 0;
  for (const { symbol, tests } of ran.filter(({ file, tests }) => !tests.includes(file)).slice(0, IMPACTS)) {
    const { impact } = await graph.ask(IMPACT, { symbol: symbol.id });
    if (!impact.testsComplete) continue;
    completeImpacts++;
    const lost = tests.filter((test) => !impact.tests.some(({ file }) => file === test));
    if (lost.length > 0) wrongImpacts.push(`The impact of ${symbol.fqn} lacks ${lost.slice(0, 3).join(', ')}`);
  }
  return { ran: ran.length, complete, wrongCallers, completeImpacts, wrongImpacts };
}
