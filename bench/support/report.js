import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { REPOSITORY } from './paths.js';

const DOCS = path.join(REPOSITORY, 'docs');

/** Prints Markdown as results come in, and keeps the targets for the end. */
export class Report {
  #targets = [];

  section(title, text) {
    console.log(`## ${title}\n`);
    if (text) this.text(text);
  }

  text(text) {
    console.log(`${text}\n`);
  }

  /** Each row is an object whose keys are the headings. A table with a `name` replaces the one that the docs mark with it. */
  table(rows, name) {
    const headings = Object.keys(rows[0]);
    const lines = [
      headings,
      headings.map((heading) => (rows.every((row) => /^(\**\d|$)/.test(row[heading])) ? '--:' : '---')),
      ...rows.map(Object.values),
    ];
    const escaped = (cell) => String(cell).replaceAll('|', '\\|');
    const table = lines.map((cells) => `| ${cells.map(escaped).join(' | ')} |`).join('\n');
    this.text(table);
    if (name) replaceInDocs(name, table);
  }

  target(what, measured, met) {
    this.#targets.push({ what, measured, met });
  }

  /** Whether every target was met. */
  conclude() {
    if (this.#targets.length === 0) return true;
    this.section('Targets');
    this.table(
      this.#targets.map(({ what, measured, met }) => ({
        Target: what,
        Measured: measured,
        Result: met ? 'met' : '**missed**',
      })),
    );
    return this.#targets.every(({ met }) => met);
  }
}

function replaceInDocs(name, table) {
  const marked = new RegExp(`(?<=^<!-- bench: ${name} -->\\r?\\n)(\\|.*\\r?\\n)*`, 'm');
  const pages = readdirSync(DOCS, { recursive: true }).map((page) => path.join(DOCS, page));
  const page = pages.find((file) => file.endsWith('.md') && marked.test(readFileSync(file, 'utf8')));
  if (!page) throw new Error(`No page has the mark <!-- bench: ${name} -->.`);
  writeFileSync(
    page,
    readFileSync(page, 'utf8').replace(marked, () => `${table}\n`),
  );
}

/** Progress goes to standard error, so that the report can be redirected. */
export function step(message) {
  console.error(`${message}…`);
}
