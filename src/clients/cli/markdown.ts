import { safe } from './output.ts';

/** Nothing in a code span is markup, HTML or a mention. */
export function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${fence}${space}${safe(text)}${space}${fence}`;
}
