import { expect, test } from 'vitest';
import { needs } from '../../../support/languages.ts';
import { seeded } from '../../../support/random.ts';
import { warmRepository } from '../../../support/warm.ts';
import { csproj, uses } from './shop.ts';

const FILES = {
  'Core/Core.csproj': csproj(),
  'Core/Cart.cs':
    'public partial class Cart { public Disk Open() => new Disk(); public void Add(Cloud to) { to.Save(); } }',
  'Core/Parts.cs': 'public partial class Cart : Disk { public void Add(Disk to) { Open().Save(); } }',
  'Core/Stores.cs':
    'public class Disk { public virtual void Save() {} }\npublic class Cloud : Disk { public override void Save() {} }',
  'App/App.csproj': csproj(uses('Core')),
  'App/Program.cs': 'Cart cart = new(); var store = cart.Open(); store.Save(); cart.Add(store);',
};

// Each rebuild starts a compiler, so one holds several edits to account.
test('edits of C# equal a rebuild', async (context) => {
  needs(context, 'C#');
  const repo = await warmRepository(FILES);
  const replaced = (file, from, to) => ({ [file]: repo.read(file).replace(from, to) });
  expect(await repo.edit(replaced('Core/Parts.cs', 'Open()', 'to'))).toEqual(['Core/Parts.cs']);
  // The program does not spell the type, and now calls another overload and another override.
  expect(await repo.edit(replaced('Core/Cart.cs', 'Disk Open', 'Cloud Open'))).toContain('App/Program.cs');

  const { pick } = seeded(1);
  const names = 'Cart Disk Cloud Open Add Save to'.split(' ');
  for (let round = 0; round < 2; round++) {
    const file = pick(Object.keys(FILES).filter((each) => each.endsWith('.cs')));
    const text = round % 3 === 2 ? FILES[file] : repo.read(file);
    const { index, 0: word } = pick([...text.matchAll(new RegExp(`\\b(${names.join('|')})\\b`, 'g'))]);
    const edited = text.slice(0, index) + pick(names) + text.slice(index + word.length);
    await repo.edit({ [file]: edited }, `${round} ${edited}`);
  }
});
