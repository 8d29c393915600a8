import { expect, test } from 'vitest';
import { carriedOver } from '../../../src/extract/indexers/carried.ts';
import { needs } from '../../support/languages.ts';
import { seeded } from '../../support/random.ts';
import { scipDocument } from '../../support/scip.ts';
import { warmRepository } from '../../support/warm.ts';

const FILES = {
  'shop/__init__.py': 'from .stores import make\n',
  'shop/disk.py': `
    class Store:
        def save(self):
            return 1
    class Base:
        def close(self):
            return 1`,
  'shop/cloud.py': `
    from typing import Protocol
    class Store:
        def save(self):
            return 2
    class Opens(Protocol):
        def open(self): ...`,
  'shop/stores.py': `
    from . import cloud, disk
    class Shelf(disk.Base):
        def __init__(self):
            self.store = disk.Store()
        def open(self):
            return 1
    def make():
        return disk.Store()
    def count() -> int:
        return 1
    def local():
        class Inner(disk.Store): pass
        return Inner()
    def closure():
        def inner():
            return [disk.Store()][0], lambda: 1
        return inner`,
  'continued.py': 'from shop.stores \\\n    import local, closure\nlocal().save()\nclosure()()[0].save()\n',
  'implied.py': 'import shop\nshop.stores.make().save()\n',
  'commented.py': 'from shop import (  # noqa (cycle)\n    stores,\n)\nstores.make().save()\n',
  'app.py': `
    from shop import make
    from shop.stores import Shelf
    def run():
        make().save()
        with Shelf() as shelf:
            Shelf().store.save()`,
  'apart.py': 'def alone():\n    return 1\n',
  'conftest.py': 'import pytest\n@pytest.fixture\ndef cart():\n    return 1\n',
  'test_app.py': 'def test_run(cart):\n    pass\n',
};

test('an edit of Python joins only the files that it affects', async (context) => {
  needs(context, 'Python');
  const repo = await warmRepository(FILES);
  const after = (file, from, to) => repo.edit({ [file]: repo.read(file).replace(from, to) }, to);
  expect(await after('shop/stores.py', 'int:\n', 'int:\n    make()\n')).toEqual(['shop/stores.py']);
  // A result and an attribute have the types of their values, and the two classes have one name.
  expect(await after('shop/stores.py', 'return disk', 'return cloud')).toEqual(expect.arrayContaining(['app.py']));
  expect(await after('shop/stores.py', 'store = disk', 'store = cloud')).toEqual(expect.arrayContaining(['app.py']));
  expect(await after('shop/stores.py', 'Inner(disk', 'Inner(cloud')).toContain('continued.py');
  expect(await after('shop/stores.py', '[disk', '[cloud')).toContain('continued.py');
  // No file spells this method, which the parent of a class gains.
  const entered = await after('shop/disk.py', 'def close', 'def __enter__');
  expect([entered.includes('app.py'), entered.includes('apart.py')]).toEqual([true, false]);
  expect(await after('shop/cloud.py', 'def open', 'def shut')).toContain('shop/stores.py');
  expect(await after('conftest.py', '@pytest.fixture', '@pytest.fixture(name="bag")')).toEqual([
    'conftest.py',
    'test_app.py',
  ]);
});

test('random edits of Python equal a rebuild', async (context) => {
  needs(context, 'Python');
  const repo = await warmRepository(FILES);
  const { pick, below } = seeded(1);
  const names = 'Store Base Shelf make count save close open disk cloud __init__ __enter__ cart'.split(' ');
  const originals = new Map(Object.keys(FILES).map((file) => [file, repo.read(file)]));
  for (let round = 0; round < 8; round++) {
    const file = pick([...originals.keys()].slice(0, 5));
    const text = repo.read(file);
    const { index, 0: word } = pick([...text.matchAll(new RegExp(`\\b(${names.join('|')})\\b`, 'g'))]);
    const edited = text.slice(0, index) + pick(names) + text.slice(index + word.length);
    await repo.edit({ [file]: below(4) === 0 ? originals.get(file) : edited }, `${round} ${edited}`);
  }
});

test('an index is carried over to the lines that stay, and to the start of one that changes', () => {
  const at = (symbol, line, column, roles = 0) => ({ symbol, roles, range: [line, column, line, column + 1] });
  const occurrences = [at('s . . . f().', 0, 3, 1), at('s . . . g().', 0, 9), at('s . . . h().', 1, 0)];
  const carried = (after) =>
    carriedOver([scipDocument('a.rs', { occurrences })], 'fn f() { g();\nh() }', after)?.[0].occurrences.map(
      ({ symbol, range }) => `${symbol.at(-4)} ${range}`,
    );
  expect(carried('fn f() { g();\r\nx();\r\nh() }')).toEqual(['f 0,3,0,4', 'g 0,9,0,10', 'h 2,0,2,1']);
  expect(carried('fn f() { go();\nh() }')).toEqual(['f 0,3,0,4', 'h 1,0,1,1']);
  expect(carried('fn fa() { g();\nh() }')).toBeUndefined();
});
