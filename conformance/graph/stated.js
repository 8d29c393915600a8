import { same } from '../collections.js';
import { descriptorOf, scopeOf, spelled, typeName } from './keys.js';

/** Whether the raw index states an edge, with all its fields. */
export function isStated(edge, evidence) {
  return Boolean(STATES[edge.type](edge, evidence));
}

const isParent = ({ type, source, target }, { declared }) => declared.parentsOf(source, [type]).includes(target);

const STATES = {
  extends: isParent,
  implements: isParent,
  uses_trait: isParent,
  contains: ({ source, target }, evidence) =>
    source === (evidence.ownerOf(target) ?? scopeOf(target) ?? evidence.declared.holderOf(target)),
  overrides: ({ source, target }, evidence) =>
    (target.startsWith('external ')
      ? evidence.declared.related(source, 'overrides')
      : overridden(source, evidence)
    ).includes(target),
  uses: (edge, evidence) => same(edge.sites, sitesBetween(edge, evidence)),
  type_hint({ source, target }, evidence) {
    const { declared } = evidence;
    const key = evidence.promotedBy(source)?.key ?? source;
    const returned = /\): (.*)$/s.exec(declared.signatureOf(key))?.[1].split(/[?|&() ]+/) ?? [];
    return declared.related(key, 'type_hint').includes(target) || returned.includes(`\\${declared.fqnOf(target)}`);
  },
  calls: ({ source, target }, evidence) => {
    const link = evidence.recorded.links.get(source);
    return link && evidence.calleeOf(link) === target;
  },
  receiver: ({ source, target }, { recorded }) => recorded.links.get(source)?.receiver === target,
  argument: ({ source, target, position, expression, parameter }, evidence) => {
    const link = evidence.recorded.links.get(source);
    return link?.inputs.some(
      (input) =>
        input.position === position &&
        input.value === target &&
        (input.value_expr || undefined) === expression &&
        parameterOf(link, input, evidence) === parameter,
    );
  },
  produces: ({ source, target }, { recorded }) =>
    recorded.links.has(source) && target === source.replace('call', 'result'),
  assigned_from({ source, target }, { declared, recorded }) {
    const value = recorded.values.get(source);
    if (value?.kind === 'constant')
      return value.symbol && target === (declared.inherited(value.symbol) ?? declared.keyOf(value.symbol));
    const promoted = recorded.values.get(target)?.promoted_property_symbol;
    return value ? recorded.sourceOf(source) === target : promoted && descriptorOf(promoted) === source;
  },
  type_of({ source, target }, evidence) {
    const record = evidence.recordOf(source);
    const symbol = record?.return_type ?? record?.type;
    if (!symbol) return false;
    // A union lists short names.
    const fqn = evidence.declared.fqnOf(target);
    const members = / synthetic /.test(symbol) ? typeName(symbol).split(/[|&()]/) : [];
    return evidence.declared.keyOf(symbol) === target || members.includes(fqn.slice(fqn.lastIndexOf('\\') + 1));
  },
};

/** Where `source` refers to `target`, each place once. */
export function sitesBetween({ source, target }, evidence) {
  const sites = evidence.referencesBetween(source, target).map(({ range }) => range.slice(0, 2));
  return sites.filter((site, at) => !same(site, sites[at - 1]));
}

/** The project's methods that one overrides: the nearest on each line of parents, and no private one. */
export function overridden(method, { declared }) {
  const has = (key, modifier) => new RegExp(`^(\\w+ )*${modifier} `).test(declared.signatureOf(key));
  const owner = scopeOf(method);
  if (!owner || has(method, 'private')) return [];
  const fits = (key) => !has(key, 'private') && has(key, 'static') === has(method, 'static');
  return declared.nearest(owner, method.slice(owner.length), fits);
}

/** The fqn of the parameter that an argument fills. The index names none for an inherited constructor. */
function parameterOf(link, { parameter, position }, evidence) {
  const { declared } = evidence;
  if (parameter) return declared.fqnOf(descriptorOf(parameter));
  const callee = declared.inherited(link.record.callee ?? '');
  const name = callee && declared.signatureOf(callee).match(/\$\w+/g)?.[position];
  return name ? spelled(`${callee}(${name})`) : undefined;
}
