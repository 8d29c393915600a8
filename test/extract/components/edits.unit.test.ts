import { expect, test } from 'vitest';
import { ANGULAR, LIBRARY, SVELTE, VUE } from '../../support/components.ts';
import { repository } from '../../support/repository.ts';
import { follow } from '../../support/session.ts';

/** Each edit is `[file, from, to]`, and may give the files that it is to cost. Every result is held to a clean run's. */
async function edit(components, edits) {
  const files = { ...LIBRARY, ...components };
  const repo = repository(files);
  const update = await follow(repo.root);
  for (const [file, from, to, extracted] of edits) {
    if (from) expect(files[file]).toContain(from);
    files[file] = from ? files[file].replace(from, to) : to;
    repo.write({ [file]: files[file] });
    const found = await update({ label: `${file}: ${to}` });
    if (extracted) expect(found).toEqual(extracted);
  }
}

test('Vue', () =>
  edit(VUE, [
    [
      'price-tag.vue',
      '</script>\n<template><b>',
      'const one = 1;</script><template><b :title="euros(one)">',
      ['price-tag.vue'],
    ],
    ['price-tag.vue', '{ netAmount:', '{ gross:'],
    ['Badge.vue', null, null],
    ['Old.vue', '<script>', '<script lang="ts">'],
  ]));

test('Svelte', () =>
  edit(SVELTE, [
    ['Price.svelte', '<b>', '\n<b title={euros(1)}>', ['Price.svelte']],
    ['Legacy.svelte', 'let title', 'let heading'],
    ['Price.svelte.ts', null, null],
  ]));

test('Angular', () => edit(ANGULAR, [['cart.component.ts', '  checkout()', '  pay()']]));
