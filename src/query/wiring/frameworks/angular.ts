import { type Framework, VERBS } from '../framework.ts';
import { callsOn, injects } from '../injection.ts';
import { methodRequest, verbRequest } from '../rules.ts';
import { UNKNOWN } from '../values.ts';

const TOKENS = 'providers';

export default {
  packages: ['@angular/core', '@angular/common'],
  hint: /\bprovide:|\b[iI]nject\(|InjectionToken|HttpClient|constructor\(\s*\w/,
  rules: {
    '@angular/core.{Component,Directive,Injectable,Pipe}': (call) => injects(call, TOKENS, call.decorated, /^Inject$/),
    '@angular/core.inject'(call) {
      const token = call.at(0);
      if (token.is === 'library')
        return token.path.endsWith('.HttpClient') ? call.make('@angular/common/http.client') : UNKNOWN;
      const { body } = call.spot.frame;
      const [field] =
        [...body.variables].find(([, [first]]) => first?.value.is === 'call' && first.value.at === call.spot.at) ?? [];
      call.demand('injection', TOKENS, token, { calls: field ? callsOn(field, body) : [] });
      return token.is === 'class' ? { is: 'object', of: token } : UNKNOWN;
    },
    'type @angular/common/http.HttpClient': (call) => call.make('@angular/common/http.client'),
    [`@angular/common/http.client.${VERBS}`]: verbRequest,
    '@angular/common/http.client.request': methodRequest,
  },
} satisfies Framework;
