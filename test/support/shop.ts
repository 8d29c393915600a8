/** A small project that the tests of queries and of the CLI both ask about. They rely on its line numbers. */
export const SHOP = {
  'package.json': { name: 'shop' },
  'core/package.json': { name: '@shop/core' },
  'core/store.ts': `
    export interface Store {
      save(key: string): void;
    }
    export class Disk implements Store {
      save(key: string) {
        log(key);
      }
    }
    export function log(text: string) {
      const parsed = JSON.parse(text);
      return parsed;
    }
    export const Token = 1;
    export interface Token {}`,
  'core/cache.ts': `
    import { Disk, type Store } from './store';
    /** Keeps things. */
    export class Cache implements Store {
      disk = new Disk();
      save(key: string) {
        this.disk.save(key);
      }
    }
    export function autosave(log: boolean, parse: boolean) {}`,
  'web/page.ts': `
    import { Cache } from '../core/cache';
    import { log, type Store } from '../core/store';
    export function direct(cache: Cache) {
      cache.save('a');
    }
    export function through(store: Store) {
      store.save('b');
    }
    export function handOver(keys: string[]) {
      keys.forEach(log);
    }
    export function main() {
      direct(new Cache());
    }`,
  'loop/a/one.ts': "import { two } from '../b/two';\nexport function one() { two() }",
  'loop/b/two.ts': "import { one } from '../a/one';\nexport function two() { one() }",
};
