import { quantile, withSpread } from './numbers.mjs';

class NotMeasured extends Error {}

/** The verdicts on those goals of `rows` whose figures are all in `samples`. */
export function verdictsOf(rows, samples) {
  function median(row, label, figure) {
    if (!samples[row]?.[label]) throw new NotMeasured();
    return quantile(samples[row][label][figure], 0.5);
  }
  return rows
    .flatMap((row) => row.goals)
    .flatMap(({ work, goal, judge }) => {
      try {
        return { work, goal, ...judge(median) };
      } catch (error) {
        if (error instanceof NotMeasured) return [];
        throw error;
      }
    });
}

export function goalTable(verdicts) {
  return markdownTable(
    ['Work', 'toolgate', 'Against', 'Result', 'Goal', 'Met'],
    verdicts.map(({ work, ours, against, result, goal, met }) => [
      work,
      ours,
      against,
      result,
      goal,
      met ? 'yes' : '**no**',
    ]),
  );
}

/** One line an entrant, with the columns that `rows` add to the named table. */
export function figureTable(name, rows, samples) {
  const columns = rows.flatMap((row) =>
    row.columns
      .filter(({ table }) => table === name)
      .map((column) => ({ ...column, entrants: samples[row.name] })),
  );
  const labels = [...new Set(columns.flatMap(({ entrants }) => Object.keys(entrants)))].sort(byLibrary);
  return markdownTable(
    ['', ...columns.map(({ heading }) => heading)],
    labels.map((label) => [
      label,
      ...columns.map(({ entrants, figure }) => (entrants[label] ? withSpread(entrants[label][figure]) : '')),
    ]),
  );
}

const LIBRARIES = [
  'toolgate',
  'SDK',
  'Vercel',
  'LangChain',
  'OpenAI',
  'LangGraph',
  'class-validator',
  'zod',
  'Floor',
];

function byLibrary(a, b) {
  const rank = (label) => LIBRARIES.findIndex((library) => label.startsWith(library));
  return rank(a) - rank(b);
}

/** Every figure of one row. */
export function rowTable(name, entrants) {
  const figures = [...new Set(Object.values(entrants).flatMap(Object.keys))];
  return markdownTable(
    [name, ...figures],
    Object.entries(entrants).map(([label, own]) => [
      label,
      ...figures.map((figure) => (own[figure] ? withSpread(own[figure]) : '')),
    ]),
  );
}

export function markdownTable(headings, lines) {
  const widths = headings.map((heading, at) =>
    Math.max(3, heading.length, ...lines.map((line) => line[at].length)),
  );
  return [headings, widths.map((width) => '-'.repeat(width)), ...lines]
    .map((line) => `| ${line.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`)
    .join('\n');
}
