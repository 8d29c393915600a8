import { groupBy } from './collections.js';
import { titleOf } from './reasons.js';

const MAX_LISTED = 10;

/** Counts results, each of which is `{ faults, unexplained }`. */
function tally(results) {
  const unexplained = results.filter((result) => result.unexplained.length > 0);
  const explained = results.filter((result) => result.unexplained.length === 0 && result.faults.length > 0);
  return {
    total: results.length,
    agree: results.length - explained.length - unexplained.length,
    explained,
    unexplained,
  };
}

/** One row of counts, then the faults, then what is unexplained. A result may count for several faults. */
export function rowLines(title, results, verbose) {
  const { total, agree, explained, unexplained } = tally(results);
  const counts = [total, agree, explained.length, unexplained.length].map((count) => String(count).padStart(12));
  const faults = [
    ...groupBy(
      explained.flatMap((result) => [...new Set(result.faults)]),
      titleOf,
    ),
  ].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  const reasons = unexplained.flatMap(({ title, unexplained }) =>
    (verbose ? unexplained : unexplained.slice(0, 1)).map((reason) => (title ? `${title}: ${reason}` : reason)),
  );
  const listed = verbose ? reasons : reasons.slice(0, MAX_LISTED);
  return [
    `  ${title.padEnd(12)}${counts.join('')}`,
    ...faults.map(([fault, { length }]) => `    ${String(length).padStart(6)} × ${fault}`),
    ...listed.map((reason) => `    UNEXPLAINED ${reason}`),
    ...(reasons.length > listed.length ? [`    … ${reasons.length - listed.length} more; --verbose lists them`] : []),
  ];
}

export function headLine(name) {
  return `${name}\n${' '.repeat(14)}${['compared', 'agree', 'explained', 'unexplained'].map((word) => word.padStart(12)).join('')}`;
}

/** The share of results that agree or are explained. */
export function shareOf(results) {
  return results.length === 0 ? 1 : 1 - tally(results).unexplained.length / results.length;
}
