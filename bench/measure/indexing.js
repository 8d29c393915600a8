import { Peer } from '../setup/peer.js';
import { MEMORY_LIMIT } from '../support/memory.js';
import { count, gigabytes, seconds, times } from '../support/numbers.js';
import { step } from '../support/report.js';

/** Times a cold index by both tools. Returns the corpora, each with our `graph` and the `peer`, ready to ask. */
export async function reportIndexing(report, service, corpora) {
  const rows = [];
  const indexed = [];
  for (const corpus of corpora) {
    const { name, root, indexRatio } = corpus;
    step(`Indexing ${name}`);
    const peer = new Peer(root);
    // The peer goes first, so that it does not share the machine with what Neo4j does after a write.
    const peerSeconds = await peer.index();
    const ours = await service.index(root);
    const ratio = ours.seconds / peerSeconds;
    rows.push({
      Corpus: name,
      Files: count(ours.files),
      Nodes: count(ours.nodes),
      Edges: count(ours.edges),
      '`lode index`': seconds(ours.seconds),
      '`codegraph init`': seconds(peerSeconds),
      Ratio: times(ratio),
      ...memoryColumns(ours.memory),
    });
    if (indexRatio)
      report.target(`${name}: cold index at most ${indexRatio}× CodeGraph's`, times(ratio), ratio <= indexRatio);
    memoryTarget(report, name, ours.memory);
    indexed.push({ ...corpus, graph: ours.graph, peer });
  }
  report.section(
    'Cold index',
    'One run of each whole command on a new project, with the service running. Memory is resident memory, sampled: ' +
      'of the Node service and the compiler together, before the run and at their peak, and of Neo4j at its peak.',
  );
  report.table(rows);
  return indexed;
}

export function memoryColumns({ before, peak, neo4j }) {
  return { 'Memory before': gigabytes(before), 'Peak memory': gigabytes(peak), Neo4j: gigabytes(neo4j) };
}

export function memoryTarget(report, name, { peak }) {
  report.target(`${name}: Node and the compiler under ${MEMORY_LIMIT / 1e9} GB`, gigabytes(peak), peak < MEMORY_LIMIT);
}
