// Installs every language's indexer that is not there yet, as the first index of that language would. It needs a build.
import { messageOf } from '../dist/core/errors.js';
import { lodeCache, lodeHome } from '../dist/core/host/home.js';
import { Machine } from '../dist/extract/indexers/machine.js';
import { LANGUAGES } from '../dist/extract/languages/all.js';
import { install } from '../dist/store/neo4j/install.js';

const oversight = { signal: new AbortController().signal, onStep: console.error };

await Promise.all(
  Object.values(LANGUAGES).map(async (language) => {
    // Two Mavens that fetch the same file can damage their shared repository, and the tests need Neo4j first.
    if (language.name === 'Java') await neo4jDownloaded().catch(() => {});
    const indexer = await language.indexer();
    await indexer.find(new Machine(indexer, [], oversight, true)).catch((error) => {
      console.error(`${language.name}: ${messageOf(error)}`);
      process.exitCode = 1;
    });
  }),
);

async function neo4jDownloaded() {
  const { env } = process;
  const options = { home: lodeHome(env), cache: lodeCache(env), env, onProgress() {}, signal: oversight.signal };
  await install(options);
}
