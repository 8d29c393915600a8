import { describe } from 'vitest';
import { project } from './support.ts';

describe('names outside the code', () => {
  project(
    undefined,
    {
      'garden.ts': `
        export function waterBeds() {}
        export function pruneRoses() {}
        export function rakeLeaves() {}
        export function mowLawn() {}
        export function sowSeeds() {}
        export function shout() {}
        export function inPug() {}
        export function fromShell() {}
        function hiddenSpade() {}
        export class Shed { lockDoor() {} oilHinges() {} sweep() {} }
        export const nightly = () => {};`,
      'Bed.vue': `
        <script setup>
        import { waterBeds } from './garden';
        </script>
        <template><p>Now sowSeeds, then rest.</p><a @click="shed.oilHinges()">Go</a></template>`,
      'index.html': '<!-- mowLawn() -->\n<button onclick="pruneRoses()">Prune</button>',
      'serverless.yml': 'functions:\n  night:\n    handler: garden.nightly # not rakeLeaves',
      'deploy.sh': '#!/bin/sh\necho hiddenSpade\nnode -e "load().then(m => m.fromShell())"',
      'a.hbs': '{{shout name}}',
      'a.pug': 'p= inPug()',
      'app/ping/route.ts': "export function GET() {}\nrequire(resolve('package.json'));",
      'guide.mdx': 'Write `{mowLawn()}` or `<Shed />`.',
      'NOTES.md': 'Call `rakeLeaves()` in autumn.',
      'shed.test.ts': `
        import { Shed } from './garden';
        declare const jest: { spyOn(object: object, key: string): void };
        jest.spyOn(new Shed(), 'lockDoor');
        // sweep() comes later.`,
    },
    [
      ["a component's import is no call", 'waterBeds', 'complete'],
      ['a binding calls a method', 'oilHinges', 'Bed.vue:4?unresolved'],
      ['an inline handler calls it', 'pruneRoses', 'index.html:2?template'],
      ['configuration names it', 'nightly', 'serverless.yml:3?configuration'],
      ['a helper with a plain name', 'shout', 'a.hbs:1?template'],
      ['a template without braces', 'inPug', 'a.pug:1?template'],
      ['code in a shell script', 'fromShell', 'deploy.sh:3?configuration'],
      ['a known router finds it by its file', 'GET', '(route) complete'],
      ['a mock names it in a string', 'lockDoor', 'shed.test.ts:3?string'],
      ['the text of a page is no use', 'sowSeeds', 'complete'],
      ["a page's comment is none", 'mowLawn', 'complete'],
      ['prose and the comments of settings are none', 'rakeLeaves', 'complete'],
      ['a comment in code is none', 'sweep', 'complete'],
      ['no other file reaches what is not exported', 'hiddenSpade', 'complete'],
    ],
  );
});

describe('code that runs unnamed', () => {
  project(
    undefined,
    {
      'tsconfig.json': { compilerOptions: { experimentalDecorators: true, module: 'esnext', target: 'es2022' } },
      'keys.ts': `
        export class Keys {
          press(key: string) { return (this as any)[\`on\${key}\`]() }
          onEscape() {}
          reset() {}
        }`,
      'jobs.ts': `
        declare function Every(time: string): MethodDecorator;
        export class Jobs {
          @Every('1h')
          tidy() {}
          toJSON() { return {} }
        }`,
      'filters/blur.ts': 'export function blur() {}',
      'apply.ts': `
        import * as filters from './filters/blur';
        declare function registerAll(module: object): void;
        registerAll(filters);`,
      'units/metric.ts': 'export function metres() {}\nexport function litres() {}',
      'convert.ts': "import * as metric from './units/metric';\nconst { metres } = metric;\nmetres();",
      'themes/dusk.ts': 'export function paint() {}',
      'load.ts': `export const load = (name: string) => import(\`./themes/\${name}.ts\`);`,
      'door.ts': 'function knock() {}\nclass Door { #knock = knock; visit() { this.#knock() } }\nexport {};',
      'inner.ts': 'export function chime() {}',
      'outer.ts': "import * as inner from './inner';\nexport const chime = inner.chime;\nchime();",
      'hooks.ts': `
        export function flushQueue() {}
        export function start() { run(flushQueue) }
        function run(flushQueue: () => void) { flushQueue() }`,
    },
    [
      ['a method is picked by a computed name', 'onEscape', 'keys.ts:2?computed_name'],
      ['a method with another start is not', 'Keys.reset', 'complete'],
      ['a decorator registers it', 'tidy', 'jobs.ts:3?decorator'],
      ['the runtime calls it', 'toJSON', 'jobs.ts:5?runtime'],
      ['its module is passed on', 'filters/blur.ts:blur', 'apply.ts:3?module_passed'],
      ['a module that is taken apart is not', 'litres', 'complete'],
      ['its module is loaded by a computed name', 'paint', 'load.ts:1?computed_import'],
      ['a private field of its name is called', 'door.ts:knock', 'door.ts:2 door.ts:2?held'],
      ['a constant of its name is called', 'inner.ts:chime', 'outer.ts:2 outer.ts:3?held'],
      ['a parameter of its name is called', 'hooks.ts:flushQueue', 'hooks.ts:2 hooks.ts:3?held'],
    ],
  );
});

describe('what the compiler can resolve', () => {
  project(
    undefined,
    {
      'tsconfig.json': { compilerOptions: { strict: true, module: 'esnext', moduleResolution: 'bundler' } },
      'ticket.ts': `
        export interface Ticket { seat: string; price: number; gate?: string }
        export const cheap: Ticket = { seat: 'A', price: 1 };
        export type Price = Ticket['price'];
        export type Boarding = Pick<Ticket, 'gate'>;`,
      'tool.ts': `
        export interface Tool { sharpen(): void }
        export function keep<T extends Tool>(tool: T): T { return tool }
        export function service(tool: Tool) { tool.sharpen() }
        export const later = (tool: Tool) => [tool.sharpen];`,
      'tools.ts': `
        import { keep, service } from './tool';
        export const saw = keep({ sharpen() {} });
        class Axe { sharpen() {} }
        service(new Axe());`,
      'queue.js': 'function Queue() {}\nQueue.prototype.add = function () {};',
      'tea.ts': 'export function brew() {}',
      'coffee.ts': 'export function brew() {}',
      'morning.ts': `
        import * as coffee from './coffee';
        import * as tea from './tea';
        export function wake(isLate: boolean) {
          const drink = isLate ? coffee : tea;
          drink.brew();
        }`,
      'alarm.ts': 'export function ring() {}',
      'alarm.native.ts': 'export function ring() {}',
      'clock.ts': "import { ring } from './alarm';\nring();",
    },
    [
      ["an object's key", 'usages Ticket.seat', 'ticket.ts:2 complete'],
      ['an indexed access type', 'usages Ticket.price', 'ticket.ts:2 ticket.ts:3 complete'],
      ['a method put on a prototype', 'usages Queue', 'queue.js:2 complete'],
      ['Pick', 'usages Ticket.gate', 'ticket.ts:4 complete'],
      ['an object that goes through a generic function', 'saw.sharpen', 'tool.ts:3 tool.ts:4 complete'],
      ['a class that only fits', 'Axe.sharpen', 'tool.ts:3 tool.ts:4 tools.ts:4 complete'],
      ['the first of two modules', 'coffee.ts:brew', 'morning.ts:5 morning.ts:4?module_passed'],
      ['the second of two modules', 'tea.ts:brew', 'morning.ts:5 morning.ts:4?module_passed'],
      ['a twin for another platform', 'alarm.native.ts:ring', 'clock.ts:2?twin'],
    ],
  );
});

describe('a value that goes on under another interface', () => {
  project(
    undefined,
    {
      'types.ts': `
        export type Driver = { erase: () => void; exists: () => boolean };
        export type Service = { erase: () => void; exists: () => boolean; label: string };
        export interface Board { erase(): void; draw(): void; turn(): void }
        export function wrap(driver: Driver, board: Board): Service { board.draw(); return { ...driver, label: '' }; }`,
      'disk.ts': `
        import type { Driver } from './types';
        export const disk: Driver = { erase() {}, exists: () => true };`,
      'use.ts': `
        import type { Board, Service } from './types';
        export const clean = (service: Service) => service.erase();
        export const wipe = (board: Board) => board.erase();`,
    },
    [
      ['a call through that may run its method', 'disk.erase', 'use.ts:2?lookalike'],
      ['or mean the member of its own type', 'Driver.erase', 'use.ts:2?lookalike'],
    ],
  );
});
