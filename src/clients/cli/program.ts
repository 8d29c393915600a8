import { Command, InvalidArgumentError, Option } from 'commander';
import { LodeError } from '../../core/errors.ts';
import { thisRelease } from '../../core/host/package.ts';

type Handler = (...args: never[]) => unknown;

/** A module's handlers, each of which loads it. Loading is most of a command's time. */
function handlersOf<Module>(load: () => Promise<Module>): (name: keyof Module) => Handler {
  return (name) =>
    async (...args) =>
      ((await load())[name] as Handler)(...args);
}

const backups = handlersOf(() => import('./backup.ts'));
const browsing = handlersOf(() => import('./browser.ts'));
const changes = handlersOf(() => import('./changes.ts'));
const checks = handlersOf(() => import('./check.ts'));
const contexts = handlersOf(() => import('./context.ts'));
const cycles = handlersOf(() => import('./cycles.ts'));
const doctor = handlersOf(() => import('./doctor/command.ts'));
const events = handlersOf(() => import('./events.ts'));
const files = handlersOf(() => import('./files.ts'));
const flowing = handlersOf(() => import('./flow.ts'));
const hotspots = handlersOf(() => import('./hotspots.ts'));
const impacts = handlersOf(() => import('./impact.ts'));
const indexing = handlersOf(() => import('./indexing.ts'));
const mcp = handlersOf(() => import('../mcp/stdio.ts'));
const memory = handlersOf(() => import('./memory.ts'));
const observationFiles = handlersOf(() => import('./observation-files.ts'));
const overviews = handlersOf(() => import('./overview.ts'));
const projects = handlersOf(() => import('./projects.ts'));
const queries = handlersOf(() => import('./queries.ts'));
const removal = handlersOf(() => import('./remove.ts'));
const renaming = handlersOf(() => import('./rename.ts'));
const reviews = handlersOf(() => import('./review.ts'));
const searching = handlersOf(() => import('./search.ts'));
const service = handlersOf(() => import('./service.ts'));
const sessions = handlersOf(() => import('./sessions.ts'));
const setup = handlersOf(() => import('./setup/command.ts'));
const snapshots = handlersOf(() => import('./snapshots.ts'));
const tokens = handlersOf(() => import('./tokens.ts'));
const ui = handlersOf(() => import('./ui.ts'));
const unused = handlersOf(() => import('./unused.ts'));
const trees = handlersOf(() => import('./trees.ts'));

/** Every command and flag. A handler takes its arguments, then the options with the global ones merged in. */
export function createProgram(): Command {
  const program = new Command('lode')
    .description('Ask who calls what, with the precision of a compiler.')
    .version(thisRelease().version)
    .option('-j, --json', 'print JSON')
    .option('--project <id>', 'the project (default: that of the working directory)')
    .option('--dataset <name>', 'the dataset (default: local)')
    .option('--session <id>', 'the session to work in (default: LODE_SESSION), or in a list, to filter by')
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} });

  const command = (usage: string, description: string, handler: Handler, parent = program): Command =>
    parent
      .command(usage)
      .description(description)
      .action(async function () {
        await handler(...([...this.processedArgs, this.optsWithGlobals()] as never[]));
      });
  const at = (): Option =>
    new Option('--at <when>', 'a snapshot number, a time (14:30, 2026-12-25T14:30, 2h) or a git ref');
  const sot = (): Option => new Option('-s, --sot <file>', 'answer from this sot.json, with no service');
  const calls = (): Option => new Option('--calls <file>', "a SCIP index's calls.json, if it is not beside it");
  const deep = (tree: Command): Command => tree.option('-d, --depth <n>', 'how many steps to follow', count, 1);
  const directed = (tree: Command): Command =>
    deep(tree).addOption(
      new Option('--direction <way>', 'to parents or to children').choices(['up', 'down']).default('up'),
    );
  const writing = (writer: Command): Command =>
    writer
      .requiredOption('-o, --output <file>', 'the sot.json to write, gzipped if it ends in .gz; - is standard output')
      .option('--sources', "include the files' text");
  const paged = (listing: Command, limit = 100): Command =>
    listing
      .option('-l, --limit <n>', 'the most entries to list', count, limit)
      .option('--offset <n>', 'how many to skip first', count, 0);
  const fresh = (): Option => new Option('--fresh', 'index pending changes first');
  const expect = (): Option =>
    new Option('--expect <n>', 'change nothing unless the newest snapshot has this number').argParser(count);
  const narrowed = (
    listing: Command,
    limit?: number,
    kinds = 'the kind of the symbol, such as Class or Method',
  ): Command =>
    paged(
      listing
        .option('--kind <kind>', kinds)
        .option('--path <path>', 'only what lies in this package, folder or file')
        .addOption(fresh()),
      limit,
    );
  const query = (usage: string, description: string, handler: Handler): Command =>
    narrowed(command(usage, description, handler).addOption(at())).addOption(sot());
  const excludeTests = (): Option => new Option('--exclude-tests', 'leave out tests and generated code');
  const across = (): Option => new Option('--across', 'read the other indexed projects too');
  const list = (usage: string, description: string, handler: Handler): Command =>
    query(usage, description, handler).addOption(excludeTests());

  const building = (reading: Command): Command =>
    reading
      .option('--allow-build', "let indexers run this project's build from now on, as Java and Rust need")
      .option('--no-allow-build', 'withdraw the permission to run the build');

  program.commandsGroup('Index:');
  building(
    command(
      'index [source]',
      'index a folder (default: the project around the working directory), a SCIP or KLOC index, or a GitHub URL',
      indexing('index'),
    ),
  )
    .addOption(calls())
    .option('--watch', 'have the service keep it current from now on')
    .option('--no-watch', 'stop keeping it current')
    .option('--history <n>', 'index the last n commits too', count)
    .option('--crawl <url>', 'read a documentation site, from this page on')
    .option('--max-pages <n>', 'the most pages to crawl (default: as before, or 500)', count)
    .option('--rate <n>', 'the most requests a second in a crawl (default: as before, or 4)', positive)
    .option(
      '--wait',
      'return only when every indexer has run, and calls, values and the vectors for search are stored too',
    )
    .addOption(expect());
  writing(
    building(
      command('map <source>', 'write the graph of a folder or an index as sot.json, with no service', files('map')),
    ),
  ).addOption(calls());
  writing(command('export', 'write a stored snapshot as sot.json', files('exportSnapshot')))
    .addOption(at())
    .addOption(fresh());
  command(
    'backup',
    'write a project to a file, with all its snapshots, observations and sessions',
    backups('backup'),
  ).requiredOption('-o, --output <file>', 'the file to write; - is standard output');
  command('restore <file>', 'make a project of a backup; --project gives it another id', backups('restore')).option(
    '--replace',
    'take the place of a project that exists, after backing that up',
  );
  command('scope [path]', 'show the project and dataset of a path, without the service', projects('scope'));
  command('projects', 'list the indexed projects and their datasets', projects('list'));
  command(
    'remove [project]',
    'delete a project, keeping a copy of its observations and sessions, or with --dataset one dataset',
    removal('remove'),
  ).option('-y, --yes', 'do not ask');

  program.commandsGroup('Ask (a symbol is save, Cache.save, src/cache.ts, src/cache.ts:12 or an id):');
  narrowed(
    command(
      'search <text...>',
      'find code, Markdown, commits, observations and tasks by words or meaning',
      searching('search'),
    ),
    10,
    'the kinds to find, such as Function,Method; Section is Markdown',
  )
    .addOption(at())
    .addOption(new Option('--mode <mode>', 'what to rank by').choices(['hybrid', 'text', 'vector']).default('hybrid'))
    .option('--source <names>', 'code, docs, commits, observations or tasks, with commas between')
    .option('--near <symbol>', 'favour what lies around this symbol')
    .option('--datasets <names>', 'the datasets to search, with commas between, or all')
    .addOption(excludeTests())
    .addOption(across());
  paged(command('grep <text>', 'find exact text in code, templates, configuration and documents', queries('grep')))
    .option('-E, --regex', 'take the text as a JavaScript regular expression')
    .option('-i, --ignore-case', 'match upper and lower case alike')
    .option('-w, --word', 'match whole words only')
    .option('--path <path>', 'only what lies in this package, folder or file')
    .addOption(excludeTests())
    .addOption(across())
    .addOption(fresh())
    .addOption(at())
    .addOption(sot());
  paged(command('routes [text]', 'list the HTTP routes, with their whole paths and handlers', queries('routes')))
    .option('--path <path>', 'only those whose handler lies in this package, folder or file')
    .addOption(excludeTests())
    .addOption(fresh())
    .addOption(at())
    .addOption(sot());
  list('resolve <symbol>', 'find where a symbol is declared', queries('resolve'));
  list('callers <symbol>', 'list what calls a symbol, or a library by its name', queries('callers'))
    .option('--impl', 'add calls to what it overrides or implements')
    .option('--calls', 'show each whole call')
    .addOption(across());
  deep(
    list(
      'context <symbol>',
      "show a symbol's definition, who uses it and what it uses, with arguments",
      contexts('context'),
    ),
  )
    .option('-i, --impl', 'follow interfaces to their callers and implementations')
    .option('--direct', 'leave out references to its members only')
    .option('--with-imports', 'include import lines');
  deep(list('usages <symbol>', 'list what uses a symbol, or a library by its name', trees('usages'))).addOption(
    across(),
  );
  deep(list('deps <symbol>', 'list what a symbol uses', trees('deps')));
  query('owners <symbol>', 'list what holds a symbol, up to its file', trees('owners'));
  directed(list('inherit <symbol>', "list a type's ancestors or descendants", trees('inherit')));
  directed(list('overrides <symbol>', 'list what a method overrides, or what overrides it', trees('overrides')));
  query('path <from> <to>', 'find a shortest chain of dependencies', queries('path'));
  list('impact [symbol...]', 'list what a change can break, and the tests to run', impacts('impact'))
    .option('--diff [ref]', 'the changes that are not committed, or all since the branch left a ref such as main')
    .option('-d, --depth <n>', 'how many steps to follow', count, 3)
    .option('--markdown', 'print a report for a pull request')
    .option('--tests', 'print only the test files, one a line')
    .addOption(across());
  list('flow <value>', 'show where a parameter, variable, property or result comes from or goes', flowing('flow'))
    .addOption(new Option('--direction <way>', 'to where it comes from, or goes').choices(['up', 'down']).default('up'))
    .option('-d, --depth <n>', 'how many calls to cross', count, 3);
  list('cycles', 'list dependency cycles', cycles('cycles'))
    .addOption(
      new Option('--level <level>', 'what the cycles are among')
        .choices(['file', 'directory', 'symbol'])
        .default('file'),
    )
    .option('--runtime', 'leave out references that are gone at run time')
    .option('--check', 'exit with 1 if there is any')
    .option('--baseline <file>', 'leave out the cycles that this file accepts')
    .addOption(
      new Option('--update-baseline', 'write all present cycles to that file').conflicts(['check', 'path', 'kind']),
    );
  query('source <symbol>', "print a symbol's text as it was indexed", queries('source'));
  command(
    'graphql <query>',
    'run a GraphQL query in the current scope (- reads it from standard input)',
    queries('graphql'),
  )
    .option('--variables <json>', "the query's variables")
    .addOption(at())
    .addOption(fresh())
    .addOption(sot());

  command('ui [symbol]', 'open the dashboard, signed in', ui('ui'))
    .option('--no-open', 'only print the address')
    .addOption(at());
  command('browser [symbol]', 'open Neo4j Browser on a query about the scope or a symbol', browsing('browser'))
    .option('--recipe <name>', 'the query (default: around a symbol, or else imports)')
    .option('--no-open', 'only print the address and the query')
    .addOption(at())
    .addOption(fresh());

  program.commandsGroup('Work on code:');
  command('overview [folder]', 'show a map: parts, entry points, key types, exports and tests', overviews('overview'))
    .addOption(new Option('--path <path>', 'the same as the folder'))
    .option('-l, --limit <n>', 'the most entries in each list', count, 12)
    .addOption(fresh())
    .addOption(at())
    .addOption(sot());
  command('rename <symbol> <name>', 'print the patch that renames a symbol', renaming('rename'))
    .addOption(new Option('--write', 'make the edits, all or none').conflicts(['at', 'sot']))
    .option('--kind <kind>', 'the kind of the symbol, such as Class or Method')
    .option('--path <path>', 'picks the symbol that lies in this package, folder or file')
    .addOption(fresh())
    .addOption(at())
    .addOption(sot());
  narrowed(
    command('review [ref]', 'show the uncommitted changes, a branch or a range, riskiest first', reviews('review')),
  )
    .option('--markdown', 'print a report for a pull request')
    .addOption(excludeTests())
    .addOption(at());
  list('unused', 'list the declarations that nothing uses', unused('unused'));
  paged(command('check', "hold the code to the project's policies, and exit with 1 if it breaks one", checks('check')))
    .option('--baseline <file>', 'accept the violations in this file')
    .addOption(new Option('--update-baseline', 'write all present violations to that file').conflicts('path'))
    .option('--sarif [file]', 'print SARIF, or write it to a file')
    .option('--path <path>', 'only what lies in this package, folder or file')
    .addOption(fresh())
    .addOption(at());
  narrowed(
    command('hotspots', 'list what changes often and is used widely, and who knows it', hotspots('hotspots')),
    20,
  )
    .option('--since <when>', 'count only the commits after an age or time, such as 90d')
    .addOption(excludeTests())
    .addOption(at());

  program.commandsGroup('Look back (a moment is a snapshot number, a time such as 14:30 or 2h, or a git ref):');
  narrowed(
    command(
      'diff <from> [to]',
      'list the declarations and dependencies that differ between two moments',
      changes('diff'),
    ).addOption(excludeTests()),
  );
  narrowed(
    command(
      'history <symbol>',
      "list a symbol's changes with its text at each, and its commits",
      changes('history'),
    ).addOption(at()),
  );
  const listing = paged(command('snapshots', "list a dataset's snapshots", snapshots('list')))
    .option('--from <when>', 'the first to list')
    .option('--to <when>', 'the last to list');
  listing.hook('preSubcommand', refuseOwnFlags);
  const under = (parent: Command, usage: string, description: string, handler: Handler): Command =>
    command(usage, description, handler, parent).configureHelp({
      showGlobalOptions: true,
      visibleGlobalOptions: () => [...program.options],
    });
  const upkeep = (usage: string, description: string, handler: Handler): Command =>
    under(listing, usage, description, handler).addOption(expect());
  upkeep('pin [when]', 'keep a snapshot (default: the newest) from being pruned', snapshots('pin'));
  upkeep('unpin [when]', 'let a pinned snapshot be pruned again', snapshots('unpin'));
  upkeep('invalidate [when]', 'mark a snapshot as not to be trusted', snapshots('invalidate')).requiredOption(
    '--reason <text>',
    'why it is not to be trusted',
  );
  upkeep(
    'prune',
    'delete old snapshots (default: all but the last of each day and commit, after a day)',
    snapshots('prune'),
  )
    .option(
      '--older-than <age>',
      "all before an age or time, such as 7d, but the newest, the pinned and worktrees' bases",
    )
    .option('--archive <folder>', 'first write each one there, as a file that `lode index` reads')
    .option('--dry-run', 'list the snapshots, and delete none');

  program.commandsGroup('Remember:');
  const about = (what: string): Option => new Option('--about <symbol>', what);
  const types = 'code, decision, context, error, summary, execution or quality_gate';
  command('remember <text...>', 'store an observation (- reads it from standard input)', memory('remember'))
    .addOption(about('a symbol or file that it is about; repeat it for more').argParser(several))
    .option('--type <type>', `${types} (default: context)`)
    .option('--tag <tag>', 'repeat it for more; passed or failed tells how an execution went', several)
    .option('--commit <ref>', "the commit that it goes with (default: the newest snapshot's)")
    .addOption(fresh());
  const observations = paged(
    command('observations', 'list what was remembered, the newest first', memory('observations')),
  )
    .addOption(about('only those about this symbol or its members'))
    .option('--type <type>', types)
    .option('--tag <tag>', 'only those with this tag', several)
    .option('--path <path>', 'only those about code in this package, folder or file')
    .option('--outdated', 'only those whose code has changed')
    .addOption(at())
    .addOption(fresh())
    .hook('preSubcommand', refuseOwnFlags);
  under(observations, 'export', 'write all observations as JSON Lines', observationFiles('exportAll')).option(
    '-o, --output <file>',
    'the file to write (default: standard output)',
  );
  under(
    observations,
    'import <file>',
    'add the observations in a file (- is standard input)',
    observationFiles('importAll'),
  );
  command('forget <id>', 'end an observation', memory('forget')).option('--erase', 'delete it from the past too');
  paged(command('commits [id]', 'list commits, or show one with what it changed', memory('commits')))
    .addOption(about('only those that changed this symbol'))
    .option('--path <path>', 'only those that changed this package, folder or file')
    .option('--task <id>', 'only those that name this task')
    .option('--author <text>', 'a part of a name or an address')
    .addOption(at())
    .addOption(fresh());
  paged(command('tasks [id]', "list Beads' tasks and their blockers, or show one", memory('tasks')))
    .option('--ready', 'only open ones that nothing blocks')
    .option('--status <status>', 'only those with this status')
    .option('--parent <id>', 'only the children of this task')
    .addOption(at());

  program.commandsGroup('Work in a session:');
  const session = program.command('session').description('track a piece of work, and hold it to policies');
  const task = (): Option => new Option('--task <id>', 'the task to work on');
  const refresh = (): Option => new Option('--refresh', 'index pending changes first');
  under(session, 'start [title...]', 'start a session, in the state Initializing', sessions('start'))
    .addOption(task())
    .option('--scope <path>', 'the package, folder or file that it may read and change')
    .addOption(new Option('--path <path>', 'the same as --scope').conflicts('scope'))
    .addOption(
      new Option('--compensation <plan>', 'what follows a failure').choices(['review', 'revert']).default('review'),
    );
  paged(under(session, 'list', 'list the sessions, the newest first', sessions('list'))).option(
    '--open',
    'only those that have not ended',
  );
  under(session, 'show <id>', "show a session's state and log", sessions('show'));
  under(session, 'trigger <id> <trigger>', 'move a session by a trigger, such as StartExecution', sessions('trigger'))
    .addOption(refresh())
    .addOption(task())
    .option('--expect <n>', 'change nothing unless the session has this version', count)
    .option('--reason <text>', 'a reason to keep in the log')
    .option('--override <reason>', 'move in spite of violated policies')
    .option('--fatal', 'with Error: it cannot be recovered from');
  under(
    session,
    'validate <id> [trigger]',
    'tell what a trigger would meet, or what all policies say',
    sessions('validate'),
  )
    .addOption(refresh())
    .addOption(task())
    .option('--check', 'exit with 1 if it would be refused');
  under(
    session,
    'undo <id> [saved]',
    'bring back the files that a revert replaced, after saving them as they are',
    sessions('undo'),
  );
  command('events', "list the project's events, the oldest first", events('list'))
    .option('--after <n>', 'only those after this number', count)
    .option('--type <types>', 'such as PolicyViolation, with commas between')
    .option('-l, --limit <n>', 'the most entries to list', count, 100)
    .option('--follow', 'print them as they come; with --json, one a line');

  program.commandsGroup('Service:');
  command(
    'setup [clients...]',
    'show the MCP entry for claude, cursor, vscode and codex, and a note for agents in AGENTS.md',
    setup('setup'),
  ).option('--write', "write the entries at the project's root, keeping what the files hold");
  command('serve', 'run the service in the foreground', service('serve'))
    .option('--port <n>', 'the port (default: LODE_PORT, or the last one)', count)
    .option('--host <address>', 'listen there too, for other machines; 0.0.0.0 is everywhere')
    .option('--log', 'write the log to standard error too, as JSON Lines');
  command('stop', 'stop the service and its database', service('stop'));
  command('status', 'report on the service, starting nothing', service('status'));
  command('doctor', 'check the set-up and name each fix, starting nothing', doctor('doctor'));
  command('mcp', 'serve an agent over MCP, on standard input and output', mcp('serveStdio'))
    .option('--no-watch', 'report changes to the source instead of indexing them')
    .option('--folder <path>', 'an absolute path to use as the working directory, if it exists');
  const token = command('token', "print the local token, or manage others' tokens", tokens('local'));
  const creating = under(
    token,
    'create [name]',
    'make a token for the projects that --project names (default: this one)',
    tokens('create'),
  )
    .option('--all-projects', 'for all projects, also those to come')
    .option('--write', 'let it index, remember, run sessions and remove')
    .option('--expires <when>', 'end it after a time such as 30d, or on a day such as 2027-06-30')
    .addOption(new Option('--read', 'let it only read, which is the default').conflicts('write'));
  program.on('option:project', (id) => creating.setOptionValue('projects', several(id, creating.opts().projects)));
  under(token, 'list', 'list the tokens, without their secrets', tokens('list'));
  under(token, 'revoke <id>', 'revoke a token, by its id or its secret', tokens('revoke'));
  return program;
}

/** Commander lets a subcommand take its parent's flags, and `prune --to 5` must not look as if it were obeyed. */
function refuseOwnFlags(parent: Command, child: Command): void {
  const given = parent.options.find((option) => parent.getOptionValueSource(option.attributeName()) === 'cli');
  if (given) throw new LodeError('BAD_INPUT', `${given.long} does not go with \`${parent.name()} ${child.name()}\`.`);
}

function several(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function positive(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

function count(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 0 or more.');
  return Number(text);
}
