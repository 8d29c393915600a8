import type { Framework } from '../framework.ts';
import { UNKNOWN } from '../values.ts';

const JOBS = 'queues';

export default {
  packages: ['bullmq', 'bull', 'node-cron', 'cron'],
  rules: {
    '{bullmq.Queue,bull}': (call) => call.make('bullmq.queue', { base: call.at(0) }),
    'bullmq.queue.{add,addBulk}': (call) => call.demand('event', JOBS, call.state.base ?? UNKNOWN),
    '{bullmq.Worker,bullmq.queue.process}'(call) {
      const [queue, handler] =
        call.name === 'Worker' ? [call.at(0), call.at(1)] : [call.state.base ?? UNKNOWN, call.at(-1)];
      call.offer('event', JOBS, queue, handler);
      call.entryPoint('job', queue, handler);
    },
    '{node-cron.schedule,cron.CronJob}': (call) => call.entryPoint('job', call.at(0), call.at(1)),
  },
} satisfies Framework;
