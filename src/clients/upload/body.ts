import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGzip } from 'node:zlib';
import type { RequestOptions } from '../shared/request.ts';

/** Gzipped JSON Lines, gathered whole: sent while they are made, they would hold the dataset's lease through a build. */
export class UploadBody {
  private readonly gzip = createGzip({ level: 4 });
  private readonly bytes = buffer(this.gzip);

  add(value: object): Promise<void> {
    return this.addJson(JSON.stringify(value));
  }

  async addJson(json: string): Promise<void> {
    if (!this.gzip.write(`${json}\n`)) await once(this.gzip, 'drain');
  }

  /** As the body of a request. */
  async close(): Promise<RequestOptions & { size: number }> {
    this.gzip.end();
    const bytes = await this.bytes;
    const headers = { 'content-type': 'application/gzip', 'content-length': String(bytes.length) };
    return { upload: Readable.from([bytes]), headers, size: bytes.length };
  }
}
