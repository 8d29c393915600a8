import { expect, test } from 'vitest';
import { modelSettings } from '../../../src/query/embed/settings.ts';

const ENDPOINT = { LODE_MODEL: 'nomic:v1', LODE_MODEL_URL: 'http://host.invalid/v1' };

test('the default is a model on Hugging Face, and `off` beats the other settings', () => {
  expect(modelSettings({ LODE_MODEL: '', LODE_MODEL_URL: '' })).toMatchObject({
    kind: 'hub',
    name: 'Xenova/all-MiniLM-L6-v2',
    hub: { base: 'https://huggingface.co' },
  });
  expect(modelSettings({ LODE_MODEL: 'off', LODE_MODEL_URL: 'junk' })).toBeUndefined();
});

test.each(['', '/', '/embeddings', '/embeddings/'])('an endpoint may end in "%s"', (end) => {
  const { endpoint } = modelSettings({ ...ENDPOINT, LODE_MODEL_URL: `http://host.invalid/v1${end}` });
  expect(endpoint.base).toBe('http://host.invalid/v1');
});

test('a host may be named "embeddings"', () => {
  expect(modelSettings({ ...ENDPOINT, LODE_MODEL_URL: 'http://embeddings' }).endpoint.base).toBe('http://embeddings');
});

test.each([
  [{ LODE_MODEL: './model' }, 'must be an absolute path'],
  [{ LODE_MODEL: '../model' }, 'must be an absolute path'],
  [{ LODE_MODEL: '~/model' }, 'must be an absolute path'],
  [{ LODE_MODEL: 'owner/..' }, 'a Hugging Face name'],
  [{ LODE_MODEL: 'model' }, 'a Hugging Face name'],
  [{ LODE_MODEL: 'http://me:secret@host.invalid' }, 'goes in LODE_MODEL_URL'],
  [{ HF_ENDPOINT: 'mirror' }, 'HF_ENDPOINT must be a URL'],
  [{ ...ENDPOINT, LODE_MODEL: '' }, 'LODE_MODEL must name'],
  [{ ...ENDPOINT, LODE_MODEL_URL: 'host.invalid:11434/v1?key=secret' }, 'LODE_MODEL_URL must be a URL'],
  [{ ...ENDPOINT, LODE_MODEL_KEY: 'secret\nsecret' }, 'one line'],
  [{ ...ENDPOINT, LODE_MODEL_URL: 'http://me:secret@host.invalid', LODE_MODEL_KEY: 'secret' }, 'not both'],
])('%j is refused', (env, text) => {
  const read = () => modelSettings(env);
  expect(read).toThrow(expect.objectContaining({ code: 'BAD_INPUT', message: expect.stringContaining(text) }));
  expect(read).not.toThrow('secret');
});
