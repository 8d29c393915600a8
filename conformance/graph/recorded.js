import { append } from '../collections.js';
import { linkId, variableIn } from './keys.js';

const OPERANDS = {
  __proto__: null,
  access_array: ['key_value_id'],
  coalesce: ['left_value_id', 'right_value_id'],
  ternary: ['condition_value_id', 'false_value_id'],
  ternary_full: ['condition_value_id', 'true_value_id', 'false_value_id'],
  match: ['subject_value_id'],
};

/** What the calls data of a raw index.json says, with the records that share an id told apart by their order. */
export class Recorded {
  /** By `call` and `result` key: `{ record, repeats, id, receiver, inputs }`, where the last two hold keys of Values. */
  links = new Map();
  /** By `value` key. */
  values = new Map();
  #chains = new Map();
  #latest = new Map();

  constructor({ calls = [], values = [] }) {
    for (const value of values)
      if (value.kind !== 'result' && !this.values.has(`value ${value.id}`)) this.values.set(`value ${value.id}`, value);
    const seen = new Map();
    for (const record of calls) {
      const operands = [...(OPERANDS[record.kind] ?? []).map((key) => record[key]), ...(record.arm_ids ?? [])];
      const inputs = [
        ...(record.arguments ?? []),
        ...operands.map((value_id, position) => ({ position, value_id })),
      ].map((input) => ({ ...input, value: this.#meant(input.value_id) }));
      const receiver = this.#meant(record.receiver_value_id);
      // The repeat of a record may point at a later variable of the same name.
      const name = (value) => value?.serial ?? variableIn(this.values.get(value)?.symbol) ?? value;
      const identity = [
        record.id,
        record.kind,
        record.callee,
        name(receiver),
        ...inputs.map(({ value }) => name(value)),
      ];
      const key = JSON.stringify(identity);
      if (!seen.has(key)) {
        seen.set(key, { serial: seen.size, record, receiver, inputs, repeats: [] });
        append(this.#chains, record.id, seen.get(key));
      } else seen.get(key).repeats.push(record);
      this.#latest.set(record.id, seen.get(key));
    }
    for (const [id, chain] of this.#chains)
      for (const [at, link] of chain.entries()) link.id = linkId(id, at, chain.length);
    for (const link of seen.values()) {
      link.receiver = keyOf(link.receiver);
      for (const input of link.inputs) input.value = keyOf(input.value);
      this.links.set(`call ${link.id}`, link).set(`result ${link.id}`, link);
    }
  }

  /** Every link that has the id in a key. */
  chainOf(key) {
    return this.#chains.get(key.replace(/^\w+ |#\d+$/g, '')) ?? [];
  }

  /** Whether the id in a key belongs to several records. */
  isShared(key) {
    return this.chainOf(key).length + Number(this.values.has(key.replace(/^\w+ (.*?)(#\d+)?$/, 'value $1'))) > 1;
  }

  /** The key of the Value that a variable is assigned from. */
  sourceOf(key) {
    const value = this.values.get(key);
    return value && keyOf(this.#meant(value.source_value_id ?? value.source_call_id));
  }

  #meant(id) {
    return this.#latest.get(id) ?? (this.values.has(`value ${id}`) ? `value ${id}` : undefined);
  }
}

function keyOf(value) {
  return typeof value === 'object' ? `result ${value.id}` : value;
}
