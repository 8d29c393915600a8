import type { Call } from '../call.ts';
import { textsIn } from '../call.ts';
import type { Framework, Rule } from '../framework.ts';
import { injects, provides } from '../injection.ts';
import { canonical, closeness, partsOf, under } from '../paths.ts';
import { emits, marks, option } from '../rules.ts';
import {
  anyOf,
  fieldOf,
  firstOf,
  flattened,
  forced,
  isText,
  itemsOf,
  later,
  NONE,
  textOf,
  textsOf,
  UNKNOWN,
  type Value,
} from '../values.ts';

const TOKENS = 'providers';

/** What `main.ts` says of the paths of its application. */
interface Settings {
  prefix?: Value;
  excluded?: string[];
  versions?: { prefix: string; defaults: string[] };
}

/** A module is also named by the call of one of its static methods, by `forwardRef`, or by the object that those give. */
function moduleOf(call: Call, value: Value): string | undefined {
  if (value.node?.kind === 'Class') return value.node.id;
  const { callee, operands } = value.origin ?? {};
  if (callee?.is === 'library' && callee.path.endsWith('.forwardRef'))
    return moduleOf(call, call.invoke(operands?.at(0) ?? NONE));
  const known = forced(value);
  return callee?.node?.kind === 'Method'
    ? callee.node.parent
    : (known.is === 'record' ? fieldOf(known, 'module') : known).node?.id;
}

function declareModule(call: Call, id: string | undefined, metadata: Value): void {
  const [module, own] = [call.router({}, `module ${id}`), call.router({}, `controllers ${id}`)];
  call.mount(module, '', own);
  for (const each of flattened([fieldOf(metadata, 'imports')]))
    call.mount(module, '', call.router({}, `module ${moduleOf(call, each)}`));
  for (const { node } of flattened([fieldOf(metadata, 'controllers')]))
    call.mount(own, '', call.router({}, `controller ${node?.id}`));
}

function placeModules(call: Call, entries: Value, above: string): void {
  for (const entry of itemsOf(entries)) {
    const isEntry = entry.is === 'record';
    const prefix = under(above, (isEntry && textOf(fieldOf(entry, 'path'))) || '');
    call.router({ prefix }, `controllers ${(isEntry ? fieldOf(entry, 'module') : entry).node?.id}`);
    if (isEntry) placeModules(call, fieldOf(entry, 'children'), prefix);
  }
}

/** A neutral version adds nothing to a path. */
function versionsIn(value: Value): string[] {
  return itemsOf(value).flatMap((each) => (each.is === 'library' ? '' : textsOf(each)));
}

function pathsOf(
  { prefix: given = NONE, excluded = [], versions }: Settings,
  path: string,
  own: string[] = [],
): string[] {
  const [prefix = ''] = textsIn(given, '');
  const isExcluded = excluded.some((each) => closeness(partsOf(canonical(each)), partsOf(path)));
  const numbers = !versions ? [] : own.length > 0 ? own : versions.defaults;
  return (numbers.length > 0 ? numbers : ['']).map((number) =>
    under(under(under('', isExcluded ? '' : prefix), number && versions?.prefix + number), path).replace(
      /(?<=.)\/$/,
      '',
    ),
  );
}

/** A setting's default: from `registerAs`, or from the call that reads it. */
function settingOf(call: Call): Value {
  const [name, ...keys] = (textOf(call.at(0)) ?? '').split('.');
  const made = call.shared('nest config', new Map<string | undefined, () => Value>()).get(name)?.();
  return made ? keys.reduce(fieldOf, made) : anyOf([UNKNOWN, isText(call.at(1)) ? call.at(1) : UNKNOWN]);
}

function settingsOf({ state }: Call): Settings {
  return state.channel as Settings;
}

/** The guards, interceptors, pipes and filters of a class or method. */
function guardsOf(call: Call, value: Value): Value[] {
  const classes = call
    .decoratorsOf(value)
    .flatMap(({ name, operands }) => (/^Use[A-Z]/.test(name) ? operands.positional : []));
  const hooks = classes.flatMap((each) =>
    [...call.methodsOf(each)].filter(([name]) => /^(canActivate|intercept|transform|catch)$/.test(name)),
  );
  return [...classes, ...hooks.map(([, method]) => method)];
}

const injected: Rule = (call) => injects(call, TOKENS, call.decorated, /^Inject$/);

export default {
  takesFirst: true,
  packages: [
    'common',
    'core',
    'config',
    'schedule',
    'event-emitter',
    'microservices',
    'websockets',
    'graphql',
    'bull',
    'bullmq',
  ].map((name) => `@nestjs/${name}`),
  hint: /@(Controller|Module|Get|Post|Put|Patch|Delete|Inject|Cron|Interval|Timeout|OnEvent|\w+Pattern|Processor|Process|Query|Mutation|ResolveField|SubscribeMessage)\(|NestFactory|registerAs|EventEmitter2|ClientProxy|\bprovide:|setGlobalPrefix|RouterModule|DynamicModule/,
  rules: {
    '@nestjs/core.NestFactory.create'(call) {
      const settings: Settings = {};
      const router = call.router({ isRoot: true, rewrite: (path, { versions }) => pathsOf(settings, path, versions) });
      call.mount(router, '', call.router({}, `module ${moduleOf(call, call.at(0))}`));
      return call.make('@nestjs/core.app', { router, channel: settings });
    },
    '@nestjs/core.app.setGlobalPrefix'(call) {
      const excluded = itemsOf(fieldOf(call.at(1), 'exclude')).flatMap((each) =>
        textsOf(isText(each) ? each : fieldOf(each, 'path')),
      );

      Object.assign(settingsOf(call), { prefix: call.at(0), excluded });
    },
    '@nestjs/core.app.enableVersioning'(call) {
      const [type, prefix = 'v'] = [forced(option(call, 'type')), textOf(option(call, 'prefix'))];
      if (type.is !== 'library' || type.path.endsWith('.URI'))
        settingsOf(call).versions = {
          prefix: prefix === 'false' ? '' : prefix,
          defaults: versionsIn(option(call, 'defaultVersion')),
        };
    },
    '@nestjs/core.app.{use,useGlobalGuards,useGlobalInterceptors,useGlobalPipes}': (call) =>
      call.use(call.state.router, '', call.from(0), true),
    '@nestjs/core.app.{get,select,resolve}'(call) {
      const type = call.at(0);
      return type.is === 'library' ? { is: 'library', path: `${type.path}()` } : UNKNOWN;
    },
    '@nestjs/config.registerAs': (call) =>
      void call.shared('nest config', new Map()).set(textOf(call.at(0)), () => call.invoke(call.at(1))),
    '@nestjs/config.ConfigService().{get,getOrThrow}': (call) => later(() => settingOf(call)),
    '@nestjs/core.RouterModule.register': (call) => placeModules(call, call.at(0), ''),
    '@nestjs/common.Module': (call) => declareModule(call, call.decorated.node?.id, call.at(0)),
    'record module'(call) {
      const { node } = call.named('module');
      if (node?.kind === 'Class') declareModule(call, node.id, { is: 'record', fields: [...call.operands.all] });
    },
    '@nestjs/common.Controller'(call) {
      const router = call.router({}, `controller ${call.decorated.node?.id}`);
      const path = isText(call.at(0)) ? call.at(0) : option(call, 'path');
      for (const { node } of call.lineOf(call.decorated))
        call.mount(router, path, call.router({}, `methods ${node?.id}`), {
          middleware: guardsOf(call, call.decorated),
        });
      injected(call);
    },
    '@nestjs/common.{Get,Post,Put,Patch,Delete,Head,Options,All,Sse}'(call) {
      const { owner, decorated } = call;
      const decorators = [...call.decoratorsOf(decorated), ...call.decoratorsOf(owner)];
      const versions = decorators
        .map(({ name, operands }) =>
          versionsIn(
            name === 'Version' ? operands.at(0) : name === 'Controller' ? fieldOf(operands.at(0), 'version') : NONE,
          ),
        )
        .find(({ length }) => length > 0);
      const router = call.router({}, `methods ${owner.node?.id}`);
      call.route(router, call.name === 'Sse' ? 'GET' : call.name, call.at(0), [decorated], {
        versions,
        middleware: guardsOf(call, decorated),
      });
    },
    '@nestjs/common.Injectable': injected,
    // Angular's providers are written the same way.
    'record provide'(call) {
      const provider = firstOf(
        ...['useClass', 'useExisting', 'useFactory', 'useValue'].map((name) => call.named(name)),
      );
      if (provider !== NONE) provides(call, TOKENS, call.named('provide'), provider);
      for (const token of itemsOf(firstOf(call.named('inject'), call.named('deps'))))
        call.demand('injection', TOKENS, token);
    },
    '@nestjs/schedule.{Cron,Interval,Timeout}': marks('job', 0),
    '@nestjs/{bull,bullmq}.{Process,Processor}'(call) {
      const method = call.methodsOf(call.decorated).get('process');
      call.entryPoint('job', call.at(0), method ?? call.decorated);
    },
    '@nestjs/graphql.{Query,Mutation,Subscription,ResolveField}': marks('resolver'),
    '@nestjs/event-emitter.OnEvent': (call) => call.offer('event', 'nest events', call.at(0), call.decorated),
    'type {@nestjs/event-emitter,eventemitter2}.EventEmitter2': (call) =>
      call.make('events.emitter', { channel: 'nest events' }),
    '@nestjs/microservices.{MessagePattern,EventPattern}'(call) {
      call.offer('event', 'nest messages', call.at(0), call.decorated);
      marks('message', 0)(call);
    },
    'type @nestjs/microservices.ClientProxy': (call) => call.make('@nestjs/microservices.client'),
    '@nestjs/microservices.client.{send,emit}': emits('nest messages'),
    '@nestjs/websockets.SubscribeMessage'(call) {
      call.offer('event', 'to the server', call.at(0), call.decorated);
      marks('message', 0)(call);
    },
  },
} satisfies Framework;
