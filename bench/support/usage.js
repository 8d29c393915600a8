import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { groupBy } from '../../dist/core/collections.js';
import { gigabytes, sum } from './numbers.js';

const INTERVAL_MS = 250;
const TICKS_PER_SECOND = 100;
const MEMORY_LIMIT = 3e9;

/**
 * Runs `work` and adds the service's `usage` to its result: the resident bytes of Node and the compilers at
 * their `peak`, those of `neo4j` at its peak, those of `all` at theirs, and the `cpu` seconds of each.
 */
export async function withUsage(servicePid, work) {
  const samples = [sample(servicePid)];
  const timer = setInterval(() => samples.push(sample(servicePid)), INTERVAL_MS);
  const result = await work().finally(() => clearInterval(timer));
  samples.push(sample(servicePid));
  const bytes = (parts) => samples.map((all) => sum(all, ({ part, bytes }) => (parts.includes(part) ? bytes : 0)));
  const own = bytes(['service', 'others']);

  const atStart = new Map(samples[0].map(({ pid, seconds }) => [pid, seconds]));
  const cpu = { service: 0, others: 0, neo4j: 0 };
  for (const { pid, part, seconds } of new Map(samples.flat().map((each) => [each.pid, each])).values())
    cpu[part] += seconds - (atStart.get(pid) ?? 0);
  return {
    ...result,
    usage: {
      peak: Math.max(...own),
      neo4j: Math.max(...bytes(['neo4j'])),
      all: Math.max(...bytes(Object.keys(cpu))),
      cpu,
    },
  };
}

export function memoryTarget(report, name, { peak }) {
  report.target(`${name}: Node and the compiler under ${MEMORY_LIMIT / 1e9} GB`, gigabytes(peak), peak < MEMORY_LIMIT);
}

/** The service and every process that it started. */
function sample(servicePid) {
  const all = process.platform === 'linux' ? fromProc() : fromPs();
  const service = all.find(({ pid }) => pid === servicePid);
  if (!service) throw new Error('The service has ended.');
  const children = groupBy(all, ({ parent }) => parent);
  const below = ({ pid }) => (children.get(pid) ?? []).flatMap((child) => [child, ...below(child)]);
  // Between fork and exec a child shows its parent's command and pages, which would count twice.
  const started = below(service).filter((child) => child.command() !== service.command());
  return [
    { ...service, part: 'service' },
    ...started.map((child) => ({ ...child, part: child.command().includes('org.neo4j.') ? 'neo4j' : 'others' })),
  ];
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
      const [user, system] = read(pid, 'stat').split(') ').at(-1).split(' ').slice(11, 13).map(Number);
      return {
        pid: Number(pid),
        seconds: (user + system) / TICKS_PER_SECOND || 0,
        parent: Number(/^PPid:\s*(\d+)/m.exec(status)?.[1]),
        bytes: Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1] ?? 0) * 1024,
        command: () => read(pid, 'cmdline'),
      };
    });
}

function fromPs() {
  const listing = execFileSync('ps', ['-Aww', '-o', 'pid=,ppid=,rss=,time=,args='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.*)$/gm)].map(
    ([, pid, parent, kilobytes, time, command]) => ({
      pid: Number(pid),
      seconds: time.split(':').reduce((total, part) => 60 * total + Number(part), 0),
      parent: Number(parent),
      bytes: Number(kilobytes) * 1024,
      command: () => command,
    }),
  );
}
