import { z } from 'zod';
import { READING, text, tool } from '../tool.ts';

export const rename = tool({
  name: 'rename',
  description: 'Lists every edit that renames a symbol, and the places to check by hand. write makes them.',
  annotations: { destructiveHint: false, openWorldHint: false },
  input: {
    symbol: z.string(),
    name: z.string(),
    write: z.boolean().optional(),
    kind: text(),
    maxTokens: READING.maxTokens,
    list: READING.list,
    offset: READING.offset,
  },
  async run() {
    throw new Error('Not built.');
  },
});
