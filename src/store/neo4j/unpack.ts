import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { extract } from 'tar';
import yauzl from 'yauzl';

/** Unpacks a tar.gz or a zip into a new folder, and gives its one top folder. Both libraries refuse a path that leads out. */
export async function unpack(file: string, folder: string): Promise<string> {
  fs.mkdirSync(folder);
  const start = await buffer(fs.createReadStream(file, { end: 1 }));
  if (start.toString() === 'PK') await unzip(file, folder);
  // In one go, so that nothing is still being written when a failure has the folder deleted.
  else extract({ file, cwd: folder, strict: true, preserveOwner: false, sync: true });
  const [top, second] = fs.readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  if (!top || second) throw new Error('it does not hold one folder');
  return path.join(folder, top.name);
}

async function unzip(file: string, folder: string): Promise<void> {
  const zip = await yauzl.fromBufferPromise(fs.readFileSync(file));
  for await (const entry of zip.eachEntry()) {
    if (entry.fileName.endsWith('/')) continue;
    const target = path.join(folder, entry.fileName);
    const isProgram = (entry.externalFileAttributes >>> 16) & 0o100;
    fs.mkdirSync(path.dirname(target), { recursive: true });
    const content = await zip.openReadStreamPromise(entry);
    await pipeline(content, fs.createWriteStream(target, { mode: isProgram ? 0o755 : 0o644 }));
  }
}
