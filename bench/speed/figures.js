import { times } from '../support/numbers.js';

/** The rows of the table of speed. Each is a target of the report too. */
export class Figures {
  rows = [];
  #report;

  constructor(report) {
    this.#report = report;
  }

  /** `ours` may be at most `most` times `theirs`, if that is given. `against` names what that is, unless it is CodeGraph. */
  ratio(work, ours, theirs, most, format, against) {
    const reference = against ? `${format(theirs)} ${against}` : format(theirs);
    this.#add(
      work,
      format(ours),
      reference,
      times(ours / theirs),
      most ? `${most}×` : '',
      !most || ours / theirs <= most,
    );
  }

  limit(work, ours, most, format) {
    this.#add(work, format(ours), '', '', format(most).replace(/\.0+ /, ' '), ours <= most);
  }

  #add(work, ours, theirs, ratio, target, met) {
    const marked = (figure) => (met ? figure : `**${figure}**`);
    this.rows.push({
      Work: work,
      Lodegraph: ratio ? ours : marked(ours),
      CodeGraph: theirs,
      Ratio: ratio && marked(ratio),
      'At most': target,
    });
    if (target) this.#report.target(`${work}: at most ${target}`, ratio || ours, met);
  }
}
