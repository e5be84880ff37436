// Turns a stack trace of the bundled rules into files and lines of the original source.

/**
 * @typedef {object} Lines
 * @property {string[]} files
 * @property {string} table A row for each line of the bundle, with `;` between rows. A row is a
 *   list of `column file line`, with `,` between them. Unlike a source map, it lets one row be
 *   read without decoding the rest, which would cost a large game much of its fuel.
 */

const FRAME = /([^\s(@]+):(\d+):(\d+)\)?$/;
const MOST_FRAMES = 8;

/** @param {string} stack */
function framesOf(stack) {
  return stack.split("\n").flatMap((text) => {
    const [, script, line, column] = FRAME.exec(text) ?? [];
    return script ? [{ script, line: Number(line), column: Number(column) - 1 }] : [];
  });
}

/**
 * @param {Lines} lines
 * @param {() => Error} above Makes an error on the line above the bundle.
 * @param {() => Error} below Makes an error on the line below it.
 * @returns {(stack: string) => string[]} Each frame as `rules.ts:12`, innermost first.
 */
export function locator({ files, table }, above, below) {
  return (stack) => {
    const rows = table.split(";");
    const [top] = framesOf(above().stack ?? "");
    const [bottom] = framesOf(below().stack ?? "");
    // A web application's own bundler may have moved the lines, and then the table is useless.
    if (!top || !bottom || bottom.line - top.line !== rows.length + 1) return [];
    const places = framesOf(stack).flatMap(({ script, line, column }) => {
      const row = script === top.script && rows[line - top.line - 1];
      if (!row) return [];
      const spans = row.split(",").map((span) => span.split(" ").map(Number));
      const [, file, original] = spans.findLast(([start]) => start <= column) ?? spans[0];
      return [`${files[file]}:${original}`];
    });
    return [...new Set(places)].slice(0, MOST_FRAMES);
  };
}
