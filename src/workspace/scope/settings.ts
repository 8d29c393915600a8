import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { LodeError, messageOf } from '../../core/errors.ts';
import { SETTINGS, type SettingName, setting } from '../../core/settings.ts';
import { readText } from '../../core/text.ts';
import { DEFAULT_HASH_LENGTH } from './ids.ts';
import { checkName } from './names.ts';
import { ancestors } from './paths.ts';

/** The settings for a real folder: the environment, then the nearest `.context/auto-scope.json`, then the defaults. */
export function readSettings(folder: string, env: NodeJS.ProcessEnv = process.env): Settings {
  const folders = ancestors(folder);
  const base = folders.find((candidate) => existsSync(path.join(candidate, SETTINGS_FILE)));
  const file = path.join(base ?? folder, SETTINGS_FILE);
  const json = base === undefined ? {} : readObject(file);

  // The file is checked even where a variable beats it, so a mistake shows on the machine that made it.
  const read = <Value>(key: string, variable: ScopeVariable, fallback: Value): Value => {
    const inFile = json[key] === undefined ? fallback : json[key];
    const { type } = SETTINGS[variable];
    if (type.parse(String(inFile)) !== inFile) throw mismatch(`${file}: "${key}"`, type.expected, inFile);
    return (setting(variable, env) ?? inFile) as Value;
  };

  const warnings = unknownKeys(json, KEYS, file);
  const overrides = readOverrides(json.overrides, file, base ?? folder, warnings);
  return {
    enabled: read('enabled', 'AUTO_SCOPE_ENABLED', true),
    enabledBy: setting('AUTO_SCOPE_ENABLED', env) === undefined ? file : 'AUTO_SCOPE_ENABLED',
    hashLength: read('hashLength', 'AUTO_SCOPE_HASH_LENGTH', DEFAULT_HASH_LENGTH),
    autoSave: read('autoSave', 'AUTO_SCOPE_AUTO_SAVE', true),
    verifyCollisions: read('verifyCollisions', 'AUTO_SCOPE_VERIFY_COLLISIONS', true),
    override: folders.flatMap((candidate) => overrides.filter((override) => override.folder === candidate))[0],
    warnings,
  };
}

export interface Settings {
  enabled: boolean;
  /** The variable or file to name when `enabled` is false. */
  enabledBy: string;
  hashLength: number;
  autoSave: boolean;
  verifyCollisions: boolean;
  /** The override of the folder or its nearest ancestor. */
  override?: Override;
  warnings: string[];
}

interface Override {
  folder: string;
  project: string;
  dataset?: string;
}

type ScopeVariable = Extract<SettingName, `AUTO_SCOPE_${string}`>;

const SETTINGS_FILE = path.join('.context', 'auto-scope.json');
const KEYS = ['enabled', 'hashLength', 'autoSave', 'verifyCollisions', 'overrides', 'history', '$schema'];

function readObject(file: string): Record<string, unknown> {
  const text = readText(file, 1);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new LodeError('BAD_INPUT', `${file} cannot be read as JSON: ${messageOf(error)}`);
  }
  return asObject(json, file);
}

function readOverrides(json: unknown, file: string, base: string, warnings: string[]): Override[] {
  if (json === undefined) return [];
  return Object.entries(asObject(json, `${file}: "overrides"`)).map(([key, value]) => {
    const where = `${file}: overrides[${JSON.stringify(key)}]`;
    const names = asObject(value, where);
    const { project, dataset } = names;
    checkName(project, `${where}.project`);
    if (dataset !== undefined) checkName(dataset, `${where}.dataset`);
    warnings.push(...unknownKeys(names, ['project', 'dataset'], where));
    return { folder: overrideFolder(key, base), project, dataset };
  });
}

function overrideFolder(key: string, base: string): string {
  // The file is shared by a team, so a path written on Windows has to work elsewhere.
  const written = key.replaceAll('\\', '/').replace(/^~(?=\/|$)/, () => homedir());
  const folder = path.resolve(base, written);
  return existsSync(folder) ? realpathSync.native(folder) : folder;
}

/** Only a warning, since a newer version may have written the file. */
function unknownKeys(json: object, known: string[], where: string): string[] {
  return Object.keys(json)
    .filter((key) => !known.includes(key))
    .map((key) => `${where} has an unknown key, ${JSON.stringify(key)}, which is ignored.`);
}

function asObject(value: unknown, what: string): Record<string, unknown> {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw mismatch(what, 'an object', value);
  return value as Record<string, unknown>;
}

function mismatch(what: string, expected: string, found: unknown): LodeError {
  const shown = Array.isArray(found) ? 'a list' : JSON.stringify(found);
  return new LodeError('BAD_INPUT', `${what} must be ${expected}, not ${shown}.`);
}
