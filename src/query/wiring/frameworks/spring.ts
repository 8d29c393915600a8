import type { Call } from '../call.ts';
import { type Framework, VERBS } from '../framework.ts';
import { injects, provides } from '../injection.ts';
import { marks, verbRequest } from '../rules.ts';
import { firstOf, forced, itemsOf, NONE, text, textOf, UNKNOWN, type Value } from '../values.ts';

const SPRING = 'org.springframework';
const WEB = `${SPRING}.web.bind.annotation`;
const BEANS = 'beans';

const pathIn = ({ operands }: { operands: Call['operands'] }): Value => operands.at(0, 'value', 'path');

function mapping(call: Call): void {
  const { owner, decorated } = call;
  if (decorated.is !== 'function') return;
  const named = itemsOf(call.named('method')).flatMap((each) =>
    each.is === 'library' ? text(each.path.replace(/^.*\./, '')) : [],
  );
  const methods: Value | string =
    call.name === 'RequestMapping' ? { is: 'list', items: named } : call.name.replace('Mapping', '');
  const client = call.decoratorsOf(owner).find(({ name }) => name === 'FeignClient');
  if (client) call.request(methods, pathIn(call), { base: () => client.operands.named('path') });
  else call.route(call.router({ keepsSlash: true }, `mappings ${owner.node?.id}`), methods, pathIn(call), [decorated]);
}

/** A class is a bean under its name, and under each type that it has. */
function component(call: Call): void {
  const { decorated } = call;
  const own = decorated.node?.name.replace(/^./, (first) => first.toLowerCase()) ?? '';
  const qualifier =
    call
      .decoratorsOf(decorated)
      .find(({ name }) => name === 'Qualifier')
      ?.operands.at(0) ?? NONE;
  provides(call, BEANS, textOf(firstOf(qualifier, call.at(0, 'value'))) ?? own, decorated);
  for (const type of call.lineOf(decorated).slice(1)) if (type.node) call.offer('injection', BEANS, type, decorated);
  injects(call, BEANS, decorated, /^(Qualifier|Named|Resource)$/);
}

export default {
  packages: ['web', 'stereotype', 'context', 'scheduling', 'test', 'boot', 'kafka', 'amqp'].map(
    (name) => `${SPRING}.${name}`,
  ),
  rules: {
    [`${WEB}.{Get,Post,Put,Patch,Delete,Request}Mapping`]: mapping,
    [`{${WEB}.RestController,${SPRING}.stereotype.Controller}`](call) {
      const line = call.lineOf(call.decorated);
      const prefix = line.flatMap((each) => call.decoratorsOf(each)).find(({ name }) => name === 'RequestMapping');
      const router = call.router({ isRoot: true, keepsSlash: true });
      for (const { node } of line)
        call.mount(router, prefix ? pathIn(prefix) : '', call.router({ keepsSlash: true }, `mappings ${node?.id}`));
      component(call);
    },
    [`${SPRING}.{stereotype.Component,stereotype.Service,stereotype.Repository,context.annotation.Configuration}`]:
      component,
    [`${SPRING}.context.annotation.Bean`](call) {
      const { decorated } = call;
      call.offer('injection', BEANS, firstOf(call.at(0, 'name', 'value'), text(decorated.node?.name ?? '')), decorated);
      const type = call.resultTypeOf(decorated);
      if (type.node || type.is === 'library') call.offer('injection', BEANS, type, decorated);
      injects(call, BEANS, decorated, /^Qualifier$/);
      call.entryPoint('bean', NONE, decorated);
    },
    [`${SPRING}.scheduling.annotation.Scheduled`]: marks('job', 0, 'cron'),
    [`${SPRING}.{kafka.annotation.KafkaListener,amqp.rabbit.annotation.RabbitListener}`]: marks(
      'message',
      0,
      'topics',
      'queues',
    ),
    [`${WEB}.{ExceptionHandler,ModelAttribute,InitBinder}`]: marks('hook'),
    [`${SPRING}.{context.event.EventListener,transaction.event.TransactionalEventListener}`](call) {
      const type = firstOf(call.at(0, 'value', 'classes'), call.slotsOf(call.decorated)[0]?.type ?? UNKNOWN);
      if (type.is === 'library') call.entryPoint('hook', type.path.replace(/^.*\./, ''), call.decorated);
      else call.offer('event', 'spring events', type, call.decorated);
    },
    [`type ${SPRING}.context.{ApplicationEventPublisher,ApplicationContext}`]: (call) =>
      call.make(`${SPRING}.publisher`),
    [`${SPRING}.publisher.publishEvent`](call) {
      const event = forced(call.at(0));
      for (const type of event.is === 'object' ? call.lineOf(event.of) : [UNKNOWN])
        if (type.is !== 'library') call.demand('event', 'spring events', type);
    },
    [`${SPRING}.test.web.servlet.request.MockMvcRequestBuilders.${VERBS}`]: verbRequest,
    [`{,type }${SPRING}.{web.client.RestTemplate,boot.test.web.client.TestRestTemplate}`]: (call) =>
      call.make(`${SPRING}.template`),
    [`${SPRING}.template.{getForObject,getForEntity,postForObject,postForEntity,postForLocation,patchForObject,put,delete}`]:
      (call) => call.request(call.name.replace(/For.*/, ''), call.at(0)),
    [`${SPRING}.template.exchange`]: (call) =>
      call.operands.positional.length > 2 ? call.request(call.at(1), call.at(0)) : undefined,
    [`${SPRING}.http.RequestEntity.${VERBS}`]: verbRequest,
    [`type ${SPRING}.{test.web.reactive.server.WebTestClient,web.reactive.function.client.WebClient,web.client.RestClient}`]:
      (call) => call.make(`${SPRING}.client`),
    [`${SPRING}.client.${VERBS}`]: (call) => call.make(`${SPRING}.request`, { channel: call.name }),
    [`${SPRING}.request.uri`]: (call) => call.request(call.state.channel as string, call.at(0)),
  },
} satisfies Framework;
