import { LodeError } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import type { Paging } from '../../core/page.ts';
import { gitFolderOf } from '../../workspace/git/worktree.ts';
import { isTooWide, type Scope } from '../../workspace/scope/scope.ts';
import { dataOf, type GraphQLReply } from '../shared/api.ts';
import { fromRoot } from '../shared/paths.ts';
import type { TypedDocument } from '../shared/typed-document.ts';
import type { Meta } from '../shared/words.ts';
import { checkFresh, currentScope, type GlobalOptions, openApi, sessionOf } from './client.ts';
import type { GapFragment, MetaFragment } from './generated/operations.ts';
import { sayingIfSlow, showingProgress } from './progress.ts';

/** The variables that hold symbols or a path, which a user may write from the working directory. */
const PATH_VARIABLES = new Set(['symbol', 'symbols', 'target', 'near', 'about', 'path']);

/** The flags that choose what is asked. */
export interface AskOptions extends GlobalOptions {
  at?: string;
  fresh?: boolean;
  sot?: string;
  /** Whether it starts the first index of a git checkout that has none. */
  isQuestion?: boolean;
}

interface ListFlags extends Paging {
  kind?: string;
  path?: string;
  excludeTests?: boolean;
  across?: boolean;
}

export type QueryOptions = AskOptions & ListFlags;

/** An answer as `--json` prints it. */
export type Printable<Answer> = Omit<Answer, 'meta'> & { meta: Meta };

/** Runs a query whose one field is called `answer`, in the current scope or on the `--sot` file. */
export async function ask<Answer extends { meta: MetaFragment }, Variables extends object>(
  document: TypedDocument<{ answer: Answer }, Variables>,
  variables: NoInfer<Variables>,
  options: AskOptions,
): Promise<Printable<Answer>> {
  const scope = options.sot === undefined ? currentScope(options) : undefined;
  const { answer } = await askIn(scope, document, variables, { ...options, isQuestion: true });
  return { ...answer, meta: printableMeta(answer.meta) };
}

/** The data of any of our operations, with its paths taken from the scope's root. */
export async function askIn<Data, Variables extends object>(
  scope: Scope | undefined,
  document: TypedDocument<Data, Variables>,
  variables: NoInfer<Variables>,
  options: AskOptions,
): Promise<Data> {
  return dataOf(await post(scope, document, scope ? withPathsFrom(scope.root, variables) : variables, options)) as Data;
}

/** The whole reply to any GraphQL: the service's or, without a scope, the `--sot` file's. */
export async function post(
  scope: Scope | undefined,
  query: string,
  variables: object,
  options: AskOptions,
): Promise<GraphQLReply> {
  const { sot, at, fresh, isQuestion } = options;
  if (!scope) {
    if (at !== undefined || fresh)
      throw new LodeError('BAD_INPUT', 'A --sot file holds one snapshot, so --at and --fresh do not go with it.');
    const { askSot } = await import('../../server/graphql/sot.ts');
    // As over HTTP, a variable that is undefined is not sent.
    return askSot(sot as string, query, JSON.parse(JSON.stringify(variables)));
  }
  checkFresh({ at, fresh });
  const target = { ...scope, at, fresh, session: sessionOf(options) };
  const isOfPresent = isQuestion === true && at === undefined && target.session === undefined;
  const indexes = (): string | undefined => (isOfPresent && isOwnCheckout(scope, options) ? scope.root : undefined);
  let early: GraphQLReply | undefined;
  const api = await openApi(async (starting) => {
    if (!isOfPresent) return false;
    const asking = starting.postEarly(query, variables, { ...target, indexes: indexes() });
    early = await sayingIfSlow('Reading the files that matter to this question', asking);
    return early !== undefined;
  });
  if (early) return early;

  const send = (): Promise<GraphQLReply> => api.post(query, variables, target);
  const reply = await (fresh ? showingProgress(api, scope, send) : send());
  const root = reply.errors?.[0]?.extensions?.code === 'NOT_INDEXED' && api.service.isOwn ? indexes() : undefined;
  return root === undefined
    ? reply
    : showingProgress(api, scope, () => api.post(query, variables, { ...target, indexes: root }));
}

/** Whether a scope is that of the git checkout around the working directory. A typo in a name must make no project. */
function isOwnCheckout({ root, source }: Scope, { project, dataset }: GlobalOptions): boolean {
  const isNamed = project !== undefined || dataset !== undefined || source === 'default';
  return !isNamed && gitFolderOf(root) !== undefined && !isTooWide(root);
}

/** The variables of the flags that narrow and page a list. */
export function listFlags({ kind, path, excludeTests, across, limit, offset }: QueryOptions): ListFlags {
  return { kind, path, excludeTests, across, limit, offset };
}

export function printableMeta(meta: MetaFragment): Meta {
  return { ...meta, gaps: meta.gaps.map(printableGap) };
}

/** GraphQL gives null for a key that `--json` leaves out. */
export function printableGap(gap: GapFragment): Gap {
  return { ...gap, file: gap.file ?? undefined };
}

function withPathsFrom(root: string, variables: object): object {
  const rooted = (name: string, value: unknown): unknown => {
    if (Array.isArray(value)) return value.map((each) => rooted(name, each));
    return typeof value === 'string' ? fromRoot(value, root, name === 'path') : value;
  };
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, PATH_VARIABLES.has(name) ? rooted(name, value) : value]),
  );
}
