import { readFileSync } from 'node:fs';
import path from 'node:path';
import { lodeHome } from '../../core/host/home.ts';
import { ask, type QueryOptions } from './ask.ts';
import { openApi } from './client.ts';
import { RecipeDocument } from './generated/operations.ts';
import { footer, print, safe, table } from './output.ts';
import { openPage } from './ui.ts';

export async function browser(
  symbol: string | undefined,
  options: QueryOptions & { recipe?: string; open: boolean },
): Promise<void> {
  const { name, cypher, meta } = await ask(RecipeDocument, { name: options.recipe, symbol }, options);
  const { browserUrl } = (await openApi()).service;
  const login = browserUrl && {
    url: `${browserUrl}&cmd=edit&arg=${encodeURIComponent(cypher)}`,
    user: 'neo4j',
    password: readFileSync(path.join(lodeHome(), 'neo4j', 'password'), 'utf8').trim(),
  };
  print(options, { url: null, user: null, password: null, ...login, recipe: name, cypher, meta }, () => [
    ...cypher.split('\n').map(safe),
    '',
    ...(login
      ? table([
          ['User', login.user],
          ['Password', login.password],
          ['Address', login.url],
        ])
      : [
          "Run that in the Neo4j Browser of the service's database, which this command cannot open from here.",
          'Turn off "Connect result nodes" in its settings first, or it adds the edges of other snapshots.',
        ]),
    ...footer(meta),
  ]);
  if (login && options.open && !options.json) await openPage(login.url);
}
