import { costLimitPlugin } from '@escape.tech/graphql-armor-cost-limit';
import { maxDepthPlugin } from '@escape.tech/graphql-armor-max-depth';
import { maxTokensPlugin } from '@escape.tech/graphql-armor-max-tokens';
import { type ExecutionResult, GraphQLError, getOperationAST } from 'graphql';
import { createYoga, type Plugin, type YogaServerInstance } from 'graphql-yoga';
import { checkWriter } from '../../core/caller.ts';
import { errorCode, LodeError } from '../../core/errors.ts';
import { reinstalled } from '../../core/host/package.ts';
import type { Store } from '../../store/store.ts';
import type { Services } from '../services.ts';
import { graphiqlPage } from './graphiql.ts';
import { checkQueryNesting, checkVariableNesting } from './nesting.ts';
import { Operation, type ServiceContext } from './operation.ts';
import { buildSchema } from './schema.ts';

/** The GraphQL endpoint. It does not listen, and leaves the token to the service in front of it. */
export async function createApi(
  { limits, store }: Pick<Services, 'limits' | 'store'>,
  log: (message: string) => void,
): Promise<YogaServerInstance<{ services: Services }, ServiceContext>> {
  return createYoga<{ services: Services }, ServiceContext>({
    schema: await buildSchema(store),
    context: ({ request, services }) => ({ operation: new Operation(services, request.headers) }),
    cors: false,
    landingPage: false,
    logging: false,
    multipart: false,
    maxRequestBodySize: limits.bodyBytes,
    ...graphiqlPage,
    plugins: [
      maxTokensPlugin({ n: limits.tokens, propagateOnRejection: false, onReject: [refuse] }),
      maxDepthPlugin({ n: limits.depth, flattenFragments: true, propagateOnRejection: false, onReject: [refuse] }),
      costLimitPlugin({
        maxCost: limits.cost,
        flattenFragments: true,
        propagateOnRejection: false,
        onReject: [refuse],
      }),
      {
        onParams: ({ params }) => checkVariableNesting(params.variables),
        onParse({ parseFn, setParseFn }) {
          setParseFn((query, options) => {
            checkQueryNesting(query, limits.tokens);
            return parseFn(query, options);
          });
        },
        onExecute({ args, executeFn, setExecuteFn }) {
          const { operation } = args.contextValue;
          const isMutation = getOperationAST(args.document, args.operationName)?.operation === 'mutation';
          if (isMutation) {
            checkWriter(operation.services.caller);
            operation.timeLimit.lift();
          }
          setExecuteFn((given) => {
            const result = operation.run(() => executeFn(given));
            return isMutation ? result : inTime(result, operation);
          });
          return store.prepare();
        },
        onSubscribe: () => store.prepare(),
      } satisfies Plugin<ServiceContext>,
    ],
    maskedErrors: { maskError: (error) => tooLarge(error, limits.bodyBytes) ?? publicError(error, store, log) },
  });
}

/** A field that finds the time gone blames the query. If the cause lies elsewhere, the whole query fails with that. */
async function inTime(work: Promise<ExecutionResult>, { timeLimit, services }: Operation): Promise<ExecutionResult> {
  const result = await timeLimit.enforce(work);
  const isLate = result.errors?.some((error) => errorCode(services.store.explain(causeOf(error))) === 'TIMEOUT');
  const failure = isLate ? timeLimit.failure() : undefined;
  if (failure && failure.code !== 'TIMEOUT') throw failure;
  return result;
}

function causeOf(error: unknown): unknown {
  return error instanceof GraphQLError && error.originalError ? causeOf(error.originalError) : error;
}

function refuse(context: { reportError(error: GraphQLError): void } | null, { message }: GraphQLError): void {
  const error = new GraphQLError(message.replace(/^Syntax Error: /, ''), { extensions: { code: 'BAD_INPUT' } });
  if (!context) throw error;
  context.reportError(error);
}

/** Yoga's own refusal of a body names no limit, and has a code that is not ours. */
function tooLarge(error: unknown, maxBytes: number): Error | undefined {
  if (!(error instanceof GraphQLError) || error.extensions.code !== 'REQUEST_ENTITY_TOO_LARGE') return undefined;
  return new GraphQLError(`The service takes up to ${maxBytes.toLocaleString('en-US')} bytes in one GraphQL request.`, {
    extensions: { ...error.extensions, code: 'TOO_LARGE' },
  });
}

/** Our own errors reach the client with their code. Anything else goes to the log, and the client gets a pointer to it. */
function publicError(error: unknown, store: Store, log: (message: string) => void): Error {
  let cause = causeOf(error);
  if (cause instanceof GraphQLError) return error as GraphQLError;
  cause = store.explain(cause);
  const { nodes, path: given } = error instanceof GraphQLError ? error : ({} as Partial<GraphQLError>);
  const path = given?.length ? given : undefined;
  if (!(cause instanceof LodeError)) {
    log(`GraphQL failed at ${path?.join('.') ?? 'the start'}: ${(cause as Error)?.stack ?? cause}`);
    cause = reinstalled();
  }
  if (cause instanceof LodeError)
    return new GraphQLError(cause.message, { nodes, path, extensions: { code: cause.code, ...cause.details } });
  return new GraphQLError(
    'Something went wrong in the service. Its log, in the `logs` folder of LODE_HOME, has the cause.',
    { nodes, path, extensions: { code: 'INTERNAL' } },
  );
}
