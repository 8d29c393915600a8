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

  /** Each row is an object whose keys are the headings. */
  table(rows) {
    const headings = Object.keys(rows[0]);
    const lines = [headings, headings.map(() => '---'), ...rows.map(Object.values)];
    const escaped = (cell) => String(cell).replaceAll('|', '\\|');
    this.text(lines.map((cells) => `| ${cells.map(escaped).join(' | ')} |`).join('\n'));
  }

  target(what, measured, met) {
    this.#targets.push({ what, measured, met });
  }

  /** Whether every target was met. */
  conclude() {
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

/** Progress goes to standard error, so that the report can be redirected. */
export function step(message) {
  console.error(`${message}…`);
}
