import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { Machine } from '../../../src/extract/indexers/machine.ts';
import { needs } from '../../support/languages.ts';
import { seeded } from '../../support/random.ts';
import { warmRepository } from '../../support/warm.ts';

const FILES = {
  'go.mod': 'module example.test/m\ngo 1.21\n',
  'store/store.go': `
    package store

    type Disk struct{ Size int }
    type Cloud struct{ Size int }

    func (Disk) Save() int { return 1 }
    func (Cloud) Save() int { return 2 }
    func Make() Disk { return Disk{} }

    var Default = Make()`,
  'store/more.go': `
    package store

    func Load() int {
      type Inner struct{ Disk }
      return Inner{}.Save() + Default.Size
    }`,
  'shelf/shelf.go': `
    package shelf

    import "example.test/m/store"

    type Shelf struct{ store.Disk }

    func Open() Shelf { return Shelf{store.Make()} }`,
  'app/app.go': `
    package app

    import "example.test/m/shelf"

    func Run() int { return shelf.Open().Save() + shelf.Open().Size }`,
  'apart/apart.go': `
    package apart

    type Saver interface{ Save() int }

    func Alone(it Saver) int { return it.Save() }`,
};

/** `after` gives the files that an edit has joined again. `listing` gives the file of the kept packages. */
async function edited(files) {
  const repo = await warmRepository(files);
  const spy = vi.spyOn(Machine.prototype, 'run');
  const listing = () => {
    const { 1: request } = spy.mock.calls[0][1];
    const folder = path.dirname(request);
    return path.join(folder, fs.readdirSync(folder).find((name) => name.startsWith('packages')) as string);
  };
  const after = (file, from, to) => repo.edit({ [file]: repo.read(file).replace(from, to) }, to);
  return { after, listing };
}

test('an edit of Go is checked against the kept packages, and reaches all that it affects', async (context) => {
  needs(context, 'Go');
  const { after, listing } = await edited(FILES);
  expect(await after('store/store.go', 'return 1', 'return Load()')).toEqual(['store/store.go']);
  const listed = fs.readFileSync(listing(), 'utf8');
  // The package between has no name that changes.
  expect(await after('shelf/shelf.go', 'store.Disk', 'store.Cloud')).toContain('app/app.go');
  expect(await after('store/store.go', 'Make() Disk', 'Make() Cloud')).toContain('store/more.go');
  // Neither package imports the other.
  expect(await after('apart/apart.go', 'Save() int', 'Save() bool')).toContain('store/store.go');
  // Without its brace, a body takes in the declarations after it.
  expect(await after('store/store.go', 'return 2 }', 'return 2')).toContain('shelf/shelf.go');
  await after('store/store.go', 'return 2', 'return 2 }');
  expect(fs.readFileSync(listing(), 'utf8')).toBe(listed);

  await after('app/app.go', 'func Run', 'import "unicode/utf8"\nvar _ = utf8.RuneLen\nfunc Run');
  // As after `go clean -cache`.
  fs.writeFileSync(listing(), fs.readFileSync(listing(), 'utf8').replace(/("Export":"[^"]+)/g, '$1-gone'));
  expect(await after('app/app.go', 'return', 'return utf8.RuneLen(1) +')).toEqual(['app/app.go']);
  await after('store/more.go', 'func Load', 'import "example.test/m/app"\nvar Cycle = app.Run()\nfunc Load');
  await after('store/more.go', 'package', '//go:build ignore\n\npackage');
});

test('random edits of Go equal a rebuild', async (context) => {
  needs(context, 'Go');
  const repo = await warmRepository({
    ...FILES,
    'store/inner_test.go': 'package store\nfunc (Disk) Open() Cloud { return Cloud{} }\nvar Inner = Make()\n',
    'store/outer_test.go': `
      package store_test
      import ("example.test/m/shelf"; "example.test/m/store")
      func Run() int { return shelf.Open().Open().Save() + store.Inner.Size }`,
  });
  const { pick, below } = seeded(1);
  const names = 'Disk Cloud Shelf Inner Saver Save Size Make Load Open Run Default store shelf app int } {'.split(' ');
  const words = new RegExp(`\\b(${names.slice(0, -2).join('|')})\\b`, 'g');
  const files = [...Object.keys(FILES).slice(1), 'store/inner_test.go', 'store/outer_test.go'];
  const originals = new Map(files.map((file) => [file, repo.read(file)]));
  for (let round = 0; round < 12; round++) {
    const [file, mended] = [pick(files), pick(files)];
    const text = originals.get(file);
    const { index, 0: word } = pick([...text.matchAll(words)]);
    const changes = {
      ...(below(2) === 0 && { [mended]: originals.get(mended) }),
      [file]: text.slice(0, index) + pick(names) + text.slice(index + word.length),
    };
    await repo.edit(changes, `${round} ${JSON.stringify(changes)}`);
  }
});
