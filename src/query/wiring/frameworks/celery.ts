import type { Framework } from '../framework.ts';
import { emits } from '../rules.ts';
import { NONE } from '../values.ts';

export default {
  packages: ['celery', 'dramatiq', 'apscheduler'],
  rules: {
    'celery.Celery': (call) => call.make('celery.app'),
    '{celery.shared_task,celery.app.task,dramatiq.actor}'(call) {
      if (call.decorated === NONE) return;
      call.entryPoint('job', call.named('name'), call.decorated);
      if (call.named('name') !== NONE) call.offer('event', 'celery', call.named('name'), call.decorated);
    },
    'celery.app.send_task': emits('celery'),
  },
} satisfies Framework;
