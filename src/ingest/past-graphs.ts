import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { isBodyId } from '../core/graph/ids.ts';
import { InMemoryReader } from '../core/graph/in-memory-reader.ts';
import type { FileGraph, Graph, NodeId, Summary } from '../core/graph/model.ts';
import { type GraphParts, joinParts } from '../core/graph/parts.ts';
import type { RevisionReader } from '../core/graph/reader.ts';
import { KEEP_WARM_MS } from '../core/timing.ts';
import { readTextFiles } from '../extract/texts/text-file.ts';
import { extractInThread } from '../extract/thread.ts';
import type { DatasetKey } from '../store/catalog.ts';
import { factsOf } from '../store/facts.ts';
import { otherPackagesGaps } from '../workspace/files/other-packages.ts';
import { withAdvice } from './advice.ts';
import { pastSources } from './past-commits.ts';

/** Both ends of a range. */
const KEPT = 2;

export interface PastGraph extends Summary {
  reader: RevisionReader;
}

/** The declarations of commits that have no snapshot, and what they use. They are extracted when asked for, and never stored. */
export class PastGraphs {
  private readonly kept = new LRUCache<string, Promise<PastGraph>>({
    max: KEPT,
    ttl: KEEP_WARM_MS,
    ttlAutopurge: true,
  });
  /** Each run holds a compiler, and a dataset has one scratch checkout. */
  private readonly queue = new PQueue({ concurrency: 1 });
  private readonly closing = new AbortController();

  of(dataset: DatasetKey & { root: string }, commit: string): Promise<PastGraph> {
    const key = `${commit} ${dataset.root}`;
    const graph = this.kept.get(key) ?? this.queue.add(() => this.extract(dataset, commit));
    this.kept.set(key, graph);
    graph.catch(() => this.kept.delete(key));
    return graph;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.queue.onIdle();
    this.kept.clear();
  }

  private async extract(dataset: DatasetKey & { root: string }, id: string): Promise<PastGraph> {
    const files: FileGraph[] = [];
    const revisions = new Map<NodeId, string>();
    const take = async ({ parts }: { parts?: GraphParts }): Promise<void> => {
      this.closing.signal.throwIfAborted();
      const graph = joinParts(parts as GraphParts);
      for (const { id, revision } of factsOf(graph).owners) revisions.set(id, revision as string);
      files.push(withoutBodies(graph));
    };
    const place = { ...dataset, scope: `${dataset.scope}-compared` };
    for await (const { monitor } of pastSources(dataset.root, place, [{ id, time: 0 }], () => {})) {
      const { tree } = await monitor.read();
      const { gaps, fileGaps, packages } = await extractInThread({ tree }, new Map(), take, this.closing);
      return {
        gaps: [...withAdvice(gaps), ...fileGaps, ...otherPackagesGaps(tree)],
        packages,
        reader: new PastReader({ files, gaps, packages, texts: readTextFiles(tree).texts }, revisions),
      };
    }
    throw new Error('A commit gave no source.');
  }
}

class PastReader extends InMemoryReader implements RevisionReader {
  constructor(
    graph: Graph,
    private readonly revisionIds: Map<NodeId, string>,
  ) {
    super(graph);
  }

  async revisions(): Promise<Map<NodeId, string>> {
    return this.revisionIds;
  }
}

/** Calls and Values are most of a graph, and no comparison reads them. */
function withoutBodies(graph: FileGraph): FileGraph {
  return {
    ...graph,
    nodes: graph.nodes.filter(({ kind }) => kind !== 'Call' && kind !== 'Value'),
    edges: graph.edges.filter(({ source, type }) => !isBodyId(source) && type !== 'assigned_from'),
  };
}
