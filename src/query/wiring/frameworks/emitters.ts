import type { Framework } from '../framework.ts';
import { emits, listens, makesEmitter } from '../rules.ts';

const ON = '{on,once,addListener,prependListener,prependOnceListener}';

export default {
  isCommon: true,
  packages: ['events', 'eventemitter3', 'eventemitter2', 'mitt', 'emittery', 'nanoevents', 'tiny-emitter'],
  rules: {
    '{events,eventemitter3,eventemitter2}{,.EventEmitter,.EventEmitter2}': makesEmitter('events.emitter'),
    '{mitt,emittery,nanoevents.createNanoEvents,tiny-emitter.TinyEmitter}': makesEmitter('events.emitter'),
    [`events.emitter.${ON}`]: listens(),
    'events.emitter.{emit,emitAsync,emitSerial}': emits(),
  },
} satisfies Framework;
