import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { groupBy, sum } from './numbers.js';

const INTERVAL_MS = 100;

export const MEMORY_LIMIT = 3e9;

/** Runs `work` and adds to its result the resident bytes of the service: at the start, and at their peak. */
export async function withMemory(servicePid, work) {
  const samples = [sample(servicePid)];
  const timer = setInterval(() => samples.push(sample(servicePid)), INTERVAL_MS);
  const result = await work().finally(() => clearInterval(timer));
  samples.push(sample(servicePid));
  const peak = (part) => Math.max(...samples.map((one) => one[part]));
  return { ...result, memory: { before: samples[0].own, peak: peak('own'), neo4j: peak('neo4j') } };
}

/** `own` is the service with every process that it started, such as the compiler, except Neo4j. */
function sample(servicePid) {
  const all = process.platform === 'linux' ? fromProc() : fromPs();
  const service = all.find(({ pid }) => pid === servicePid);
  if (!service) return { own: Number.NaN, neo4j: Number.NaN };
  const children = groupBy(all, ({ parent }) => parent);
  const below = ({ pid }) => (children.get(pid) ?? []).flatMap((child) => [child, ...below(child)]);
  // Between fork and exec a child shows its parent's command and pages, which would count twice.
  const started = below(service).filter((child) => child.command() !== service.command());
  const neo4j = sum(started, (child) => (child.command().includes('org.neo4j.') ? child.bytes : 0));
  return { own: sum([service, ...started], ({ bytes }) => bytes) - neo4j, neo4j };
}

/** Far cheaper than starting `ps`, which would take CPU from what is being timed. */
function fromProc() {
  const read = (pid, file) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8');
    } catch {
      // The process has ended.
      return '';
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      const status = read(pid, 'status');
      return {
        pid: Number(pid),
        parent: Number(/^PPid:\s*(\d+)/m.exec(status)?.[1]),
        bytes: Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1] ?? 0) * 1024,
        command: () => read(pid, 'cmdline'),
      };
    });
}

function fromPs() {
  const listing = execFileSync('ps', ['-Aww', '-o', 'pid=,ppid=,rss=,args='], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +(.*)$/gm)].map(([, pid, parent, kilobytes, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    bytes: Number(kilobytes) * 1024,
    command: () => command,
  }));
}
