import { type Framework, VERBS } from '../framework.ts';
import { makesTestClient, methodRequest, option, verbRequest } from '../rules.ts';
import { isText, textOf, UNKNOWN } from '../values.ts';

export default {
  isClient: true,
  packages: ['supertest', '@playwright/test'],
  globals: ['cy'],
  rules: {
    '{supertest,supertest.agent,type supertest.SuperTest,type supertest.Agent}': makesTestClient('supertest.client'),
    [`supertest.client.${VERBS}`](call) {
      verbRequest(call);
      return UNKNOWN;
    },
    'cy.visit': (call) => call.request('GET', call.at(0), { isVisit: true }),
    'cy.request': (call) =>
      /^[A-Z]+$/.test(textOf(call.at(0)) ?? '')
        ? methodRequest(call)
        : call.request(option(call, 'method'), isText(call.at(0)) ? call.at(0) : option(call, 'url')),
    // Playwright hands a test its page.
    'any call': (call) =>
      call.name === 'goto' && call.isUnknown && isText(call.at(0))
        ? call.request('GET', call.at(0), { isGuess: true, isVisit: true })
        : undefined,
  },
} satisfies Framework;
