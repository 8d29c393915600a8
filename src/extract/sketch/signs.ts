import { boundedName } from '../../core/graph/ids.ts';
import { importMention, type StoredMention } from '../../core/graph/mentions.ts';
import { sketchRulesOf } from './sketch.ts';

/** These stand among a file's packages if it calls something with a path, listens to an event, or emits one. */
export const PATH_CALLS = '(paths)';
export const LISTENS = '(listens)';
export const EMITS = '(emits)';

const PATH_CALL = new RegExp(
  [
    String.raw`\.(?:get|post|put|patch|delete|route)(?:<[^()]{0,200}>)?\(\s*f?["'\x60](?:\$?\{[^{}]{0,100}\})?/`,
    String.raw`\burl: *["'\x60]/`,
    String.raw`\bpath: *["'\x60]/.{0,200}\s*method\b|\bmethod: *["'].{0,20}\s*path: `,
  ].join('|'),
  'i',
);
const EVENT_CALL =
  /\.(?:(on|once|addListener|subscribe)|emit|publish|trigger)\(\s*(?:["'`]([^"'`$\n]{1,100})["'`]|(?:\w+\.)*([A-Z]\w{0,100})\s*[,)])/g;

/**
 * The signs by which a question knows which files to sketch, found in a file's text alone. They name no framework, so a
 * new table needs no new index.
 */
export function signsIn(file: string, text: string): StoredMention[] {
  const rules = sketchRulesOf(file);
  if (!rules) return [];
  const sign = (name: string): StoredMention => [boundedName(importMention(name)), 1, 1, 'package'];
  const packages = new Set([...rules.packagesIn(text), ...(PATH_CALL.test(text) ? [PATH_CALLS] : [])]);
  const events = [...text.matchAll(EVENT_CALL)].map(
    ([, listens, written, constant]): StoredMention => [
      importMention(listens ? LISTENS : EMITS),
      1,
      1,
      'package',
      boundedName(written ?? constant ?? ''),
    ],
  );
  return [...[...packages].map(sign), ...new Map(events.map((each) => [`${each}`, each])).values()];
}
