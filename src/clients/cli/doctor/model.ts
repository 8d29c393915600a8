import fs from 'node:fs';
import { messageOf } from '../../../core/errors.ts';
import { lodeCache } from '../../../core/host/home.ts';
import { modelFolder, readModel } from '../../../query/embed/files.ts';
import { modelSettings } from '../../../query/embed/settings.ts';
import { type Finding, ok, warning } from './finding.ts';

/** Search works on text without a model, so a damaged one is only a warning. */
export function checkModel(env: NodeJS.ProcessEnv): Finding {
  const settings = modelSettings(env);
  if (!settings) return ok('Off, so search works on text');
  if (settings.kind === 'endpoint') return ok(`${settings.name} at ${settings.endpoint.base}, which was not asked`);
  if (settings.kind === 'folder')
    return checkFiles(settings.folder, 'Point LODE_MODEL at a folder with an ONNX embedding model.');
  const folder = modelFolder(lodeCache(env), settings.name);
  return fs.existsSync(folder)
    ? checkFiles(folder, 'Delete that folder to download it again.')
    : ok(`${settings.name} is downloaded from ${settings.hub.base} when it is first needed`);
}

function checkFiles(folder: string, fix: string): Finding {
  try {
    readModel(folder);
    return ok(folder);
  } catch (error) {
    return warning(`${folder} cannot be used: ${messageOf(error)}.`, fix);
  }
}
