import fs from 'node:fs';
import path from 'node:path';

export const TOKENIZER = 'tokenizer.json';
export const TOKENIZER_CONFIG = 'tokenizer_config.json';
export const POOLING = '1_Pooling/config.json';
/** The first that exists is used. */
export const WEIGHTS = ['onnx/model_quantized.onnx', 'onnx/model.onnx'];

export function modelFolder(cache: string, name: string): string {
  return path.join(cache, 'models', name);
}

/** Reads a model's folder, which is laid out as on Hugging Face or has its weights at the top. */
export function readModel(folder: string): ModelFiles {
  if (!fs.existsSync(folder)) throw new Error('there is no such folder');
  const has = (file: string): boolean => fs.existsSync(path.join(folder, file));
  const read = (...choices: string[]): Buffer => {
    const file = choices.find(has);
    if (!file) throw new Error(`it has no ${choices.join(' or ')}`);
    return fs.readFileSync(path.join(folder, file));
  };
  const json = (file: string): Record<string, unknown> => {
    const text = read(file).toString();
    try {
      return JSON.parse(text);
    } catch {
      throw new Error(`${file} is not JSON`);
    }
  };
  const pooling = has(POOLING) ? json(POOLING) : {};
  return {
    tokenizer: json(TOKENIZER),
    tokenizerConfig: json(TOKENIZER_CONFIG),
    pooling: pooling.pooling_mode_cls_token || pooling.pooling_mode === 'cls' ? 'cls' : 'mean',
    weights: read(...WEIGHTS, ...WEIGHTS.map((file) => path.basename(file))),
  };
}

export interface ModelFiles {
  tokenizer: object;
  tokenizerConfig: object;
  pooling: 'cls' | 'mean';
  weights: Buffer;
}
