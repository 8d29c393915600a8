// Loaded with `--import`, it prints the process's peak resident bytes as its last line.
import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) process.on('exit', () => writeSync(1, `${process.resourceUsage().maxRSS * 1024}\n`));
