import { importMention } from '../../../core/graph/mentions.ts';
import { EMITS, LISTENS } from '../../../extract/sketch/signs.ts';
import type { Framework } from '../framework.ts';
import { mayRun } from '../handlers.ts';
import { isKnown, isText, NONE, textsOf } from '../values.ts';

/** The emitters that a project writes itself, which have a channel for each class, and those that are unknown, which have none. */
export default {
  async starts(reader) {
    const all = (await reader.mentions([LISTENS, EMITS].map(importMention))) ?? [];
    const emitted = new Set(all.flatMap(({ name, qualifier }) => (name === importMention(EMITS) ? [qualifier] : [])));
    const heard = new Set(all.flatMap(({ name, qualifier }) => (name === importMention(LISTENS) ? [qualifier] : [])));
    return all.flatMap(({ file, qualifier }) => (emitted.has(qualifier) && heard.has(qualifier) ? file : []));
  },
  rules: {
    'any call'(call) {
      const listens = /^(on|once|addListener|subscribe)$/.test(call.name) && mayRun(call.at(1));
      if (call.receiver === NONE || !(listens || /^(emit|publish|trigger)$/.test(call.name))) return;
      const { target } = call;
      const channel = target?.file && target.kind === 'Method' ? `methods of ${target.parent}` : undefined;
      if (!(channel || call.isUnknown) || !isText(call.at(0)) || !textsOf(call.at(0)).every(isKnown)) return;
      if (listens) call.offer('event', channel, call.at(0), call.at(1));
      else call.demand('event', channel, call.at(0));
    },
  },
} satisfies Framework;
