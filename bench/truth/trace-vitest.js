// A setup file for vitest. V8's coverage says which functions ran during a test file, and its profile who called them.

import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { SourceMap } from 'node:module';
import path from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';

const session = new Session();
session.connect();
await session.post('Profiler.enable');
await session.post('Profiler.setSamplingInterval', { interval: 50 });
await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: false });

beforeAll(async () => {
  // This resets the counts, so what ran while the modules were loaded is left out.
  await session.post('Profiler.takePreciseCoverage');
  await session.post('Profiler.start');
});

afterAll(async () => {
  const { profile } = await session.post('Profiler.stop');
  const { result } = await session.post('Profiler.takePreciseCoverage');
  await session.post('Debugger.enable');
  const scripts = new Map();
  for (const script of result) scripts.set(script.scriptId, await functionsIn(script));
  const functionOf = ({ callFrame: { scriptId, lineNumber, columnNumber } }) =>
    scripts.get(scriptId)?.findLast(({ start: [line, column] }) => line === lineNumber && column <= columnNumber);
  const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
  for (const node of profile.nodes)
    for (const child of node.children ?? []) {
      const [caller, callee] = [functionOf(node), functionOf(nodes.get(child))];
      if (caller && callee?.spelled?.test(caller.text))
        callee.callers.push({ file: caller.file, from: caller.line, to: caller.endLine });
    }
  const tests = [path.relative('.', expect.getState().testPath)];
  const ran = [...scripts.values()].flat().filter(({ spelled }) => spelled);
  const records = ran.map(({ file, line, name, callers }) => ({ file, line, name, callers, tests }));
  writeFileSync(path.join(process.env.TRACE_FOLDER, randomUUID()), JSON.stringify(records));
});

/** The functions that ran in one of the project's files, with their lines in its source. */
async function functionsIn({ scriptId, url, functions }) {
  const file = path.relative('.', url.replace('file://', ''));
  if (!/\.[cm]?[jt]sx?$/.test(file) || /^(\.\.|node:|trace\.)|node_modules/.test(file)) return [];
  const { scriptSource: code } = await session.post('Debugger.getScriptSource', { scriptId });
  const inlined = [...code.matchAll(/sourceMappingURL=data:[^,]*,([\w+/=]+)/g)].at(-1)?.[1];
  if (!inlined) return [];
  const map = new SourceMap(JSON.parse(Buffer.from(inlined, 'base64')));
  const lines = readFileSync(file, 'utf8').split('\n');
  const starts = [0, ...[...code.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const placeOf = (offset) => {
    const line = starts.findLastIndex((start) => start <= offset);
    return [line, offset - starts[line]];
  };
  return functions.flatMap(({ functionName, ranges: [{ startOffset, endOffset, count }] }) => {
    const start = placeOf(startOffset);
    if (count === 0 || start[0] === 0) return [];
    const [line, endLine] = [start, placeOf(endOffset - 1)].map((at) => map.findEntry(...at).originalLine + 1);
    // The `get` and `set` of a property's descriptor are never called by those names.
    const name = /^(?:[gs]et )?(?![gs]et$)(\w+)$/.exec(functionName)?.[1];
    const spelled = name && new RegExp(String.raw`\b${name}\(`);
    return { file, line, endLine, start, name, spelled, text: lines.slice(line - 1, endLine).join('\n'), callers: [] };
  });
}
