// Prints the line coverage of each of the `folders` of `src`, with its subfolders counted in, as the thresholds count them.
const path = require('node:path');

module.exports = class {
  constructor({ projectRoot, folders }) {
    this.src = path.join(projectRoot, 'src');
    this.folders = folders;
  }

  execute(context) {
    const files = [];
    context.getTree('flat').visit({
      onDetail: (node) => files.push({ file: node.getFileCoverage().path, ...node.getCoverageSummary().lines }),
    });
    const width = Math.max(...this.folders.map((folder) => folder.length));
    for (const folder of this.folders) {
      const own = files.filter(({ file }) => file.startsWith(path.join(this.src, folder, path.sep)));
      const sum = (count) => own.reduce((lines, file) => lines + file[count], 0);
      // A threshold passes when it has no files, so a folder that was renamed would go unchecked.
      if (own.length === 0) throw new Error(`src/${folder} has no files. Correct DOMAIN in vitest.config.ts.`);
      const share = Math.floor((1000 * sum('covered')) / sum('total')) / 10;
      console.log(`src/${folder.padEnd(width)} ${share.toFixed(1).padStart(5)}% of ${sum('total')} lines`);
    }
  }
};
