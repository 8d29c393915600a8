import { expect, inject, test } from 'vitest';
import { Api } from '../../../src/clients/shared/api.ts';
import { useApp } from '../../support/app.ts';
import { callersOf, fqns } from '../../support/questions.ts';
import { remember, startSession } from '../../support/work.ts';

// One of them asks for a routing table, as it would of a cluster.
const routed = { NEO4J_URI: inject('neo4j').uri.replace(/^bolt/, 'neo4j') };
const [one, other] = [useApp(), useApp({}, undefined, routed)];

test('what one service ingests or is told, the other serves and streams', async () => {
  const repo = await one.indexed({ 'a.ts': 'export function save() {}' });
  const target = { project: repo.project, dataset: 'local' };
  const there = other.view(target);
  const state = async () => [fqns(await callersOf(there, 'save')), (await there.get('observations { total }')).total];
  expect(await state()).toEqual([[], 0]);
  const api = new Api({ url: new URL(other.url()).origin, token: other.token });
  const stream = api.subscribe('subscription { events(after: 1) { type snapshot } }', {}, target);
  const heard = stream.next();

  await repo.index({ 'b.ts': "import { save } from './a';\nexport function keep() { save() }" });
  const { id } = await remember(repo, 'Saving is lazy.');
  expect((await heard).value).toEqual({ events: { type: 'SnapshotCreated', snapshot: 2 } });
  await stream.return();
  expect(await state()).toEqual([['b.ts:keep'], 1]);
  await repo.ask(`mutation { forget(id: "${id}", erase: true) }`);
  expect(await state()).toEqual([['b.ts:keep'], 0]);

  const session = await startSession(repo);
  const move = `mutation { trigger(id: "${session.id}", trigger: "ContextDiscovered", expect: 1) { __typename } }`;
  const race = await Promise.all([repo.post(move), there.post(move)]);
  expect(race.map(({ errors }) => errors?.[0].extensions.code ?? 'won').sort()).toEqual(['CONFLICT', 'won']);
});

test('a token that one service makes or revokes holds in the other, which also indexes', async () => {
  const repo = await other.indexed({ 'a.ts': 'export function save() {}' });
  const { id, token } = await one.guest([repo.project]);
  const api = new Api({ url: new URL(other.url()).origin, token });
  const ask = () => api.ask('{ symbols(where: { kind: { eq: "Function" } }) { name } }');
  expect(await ask()).toEqual({ symbols: [{ name: 'save' }] });
  await one.ask(`mutation { revokeToken(id: "${id}") }`);
  await expect(ask()).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
});
