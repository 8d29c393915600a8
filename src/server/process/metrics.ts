import { Counter, Gauge, Histogram, Registry } from 'prom-client';

export interface Readings {
  ready: boolean;
  ingests: number;
  passages: number;
}

/** What `/metrics` gives. No label holds a project or any other text of a user's. */
export class Metrics {
  private readonly registry = new Registry();
  private readonly requests = new Counter({
    name: 'lode_http_requests_total',
    help: 'Requests that have ended.',
    labelNames: ['route', 'status'],
    registers: [this.registry],
  });
  private readonly durations = new Histogram({
    name: 'lode_http_request_duration_seconds',
    help: 'How long requests were open.',
    labelNames: ['route'],
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 300],
    registers: [this.registry],
  });
  private readings: Readings = { ready: false, ingests: 0, passages: 0 };
  private open = 0;

  constructor() {
    // The library's default metrics would keep a timer running in an idle service.
    const gauges: [name: string, help: string, read: () => number][] = [
      ['lode_ready', '1 while Neo4j answers.', () => Number(this.readings.ready)],
      ['lode_http_requests_open', 'Requests and streams that are open.', () => this.open],
      ['lode_ingests_running', 'Index runs and uploads under way.', () => this.readings.ingests],
      ['lode_passages_unembedded', 'Passages that wait for a vector.', () => this.readings.passages],
      ['process_resident_memory_bytes', "The service's memory, without Neo4j's.", () => process.memoryUsage.rss()],
      ['process_start_time_seconds', 'When it started.', () => Math.round(performance.timeOrigin / 1000)],
      ['nodejs_heap_size_used_bytes', "The main thread's heap.", () => process.memoryUsage().heapUsed],
    ];
    const registers = [this.registry];
    for (const [name, help, read] of gauges)
      new Gauge({
        name,
        help,
        registers,
        collect() {
          this.set(read());
        },
      });
    new Counter({
      name: 'process_cpu_seconds_total',
      help: 'The processor time that it has used.',
      registers,
      collect() {
        const { user, system } = process.cpuUsage();
        this.reset();
        this.inc((user + system) / 1e6);
      },
    });
  }

  /** Gives the function that ends the request, which gives its seconds. */
  begin(route: string): (status: number) => number {
    const stop = this.durations.startTimer({ route });
    this.open++;
    return (status) => {
      this.open--;
      this.requests.inc({ route, status });
      return stop();
    };
  }

  async report(readings: Readings): Promise<{ type: string; text: string }> {
    this.readings = readings;
    return { type: this.registry.contentType, text: await this.registry.metrics() };
  }
}
