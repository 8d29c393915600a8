/* Type checks for decoded data. Each takes a value and its key, and treats null like an absent key. */

import { MAX_POSITION } from './limits.ts';
import { Malformed, under } from './malformed.ts';

export type Fields = Record<string, unknown>;

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function object(value: unknown, key = ''): Fields {
  if (isObject(value)) return value;
  throw expected('an object', value, key);
}

export function string(value: unknown, key = ''): string {
  if (typeof value === 'string') return value;
  throw expected('a string', value, key);
}

/** Empty when it is absent, as in protobuf. */
export function optionalString(value: unknown, key: string): string {
  return value == null ? '' : string(value, key);
}

export function flag(value: unknown, key: string): boolean {
  if (value == null || typeof value === 'boolean') return value === true;
  throw expected('true or false', value, key);
}

export function wholeNumber(value: unknown, key: string, max = MAX_POSITION): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= max) return value;
  throw expected(`a whole number from 0 to ${max}`, value, key);
}

/** Empty when it is absent. */
export function list<T>(value: unknown, key: string, convert: (element: unknown) => T): T[] {
  if (value == null) return [];
  if (!Array.isArray(value)) throw expected('a list', value, key);
  return value.map((element, index) => {
    try {
      return convert(element);
    } catch (error) {
      throw under(`${key}[${index}]`, error);
    }
  });
}

export function checkOrder(line: number, column: number, endLine: number, endColumn: number, key: string): void {
  if (endLine < line || (endLine === line && endColumn < column)) {
    throw new Malformed(`ends at ${endLine}:${endColumn}, before its start at ${line}:${column}`, key);
  }
}

/** The number before the dot of a version such as "2.0", or NaN. */
export function majorOf(version: unknown): number {
  return typeof version === 'string' || typeof version === 'number' ? Number.parseInt(String(version), 10) : Number.NaN;
}

export function expected(what: string, value: unknown, key: string): Malformed {
  return new Malformed(`should be ${what}, but is ${describe(value)}`, key);
}

function describe(value: unknown): string {
  if (value === undefined) return 'missing';
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (isObject(value)) return 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
}
