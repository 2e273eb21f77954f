import { SDK, TOOLGATE } from '../rows/entrants.mjs';
import { figure, quantile } from './numbers.mjs';

const PANELS = [
  ['short', 'Short run: 10 tools, 3 turns of calls'],
  ['wide', 'Wide run: 100 tools'],
  ['long', 'Long run: 50 turns, no threads'],
  ['text', '2,000 text deltas'],
];
const LABELS = [TOOLGATE, SDK, 'Vercel ai', 'LangChain', 'OpenAI Agents'];
const [WIDTH, HEIGHT, TOP, LINE, LABEL, BAR] = [400, 165, 44, 23, 105, 230];

/** CPU a streamed run, as bars from zero. Each panel has its own scale. */
export function chartOf(samples) {
  const panels = PANELS.map(([row, title], index) => {
    const medians = LABELS.map((label) => quantile(samples[row][label].cpuMs, 0.5));
    const bars = medians.map((median, line) => bar(LABELS[line], median, Math.max(...medians), line));
    const place = `translate(${16 + (index % 2) * WIDTH} ${TOP + Math.floor(index / 2) * HEIGHT})`;
    return `<g transform="${place}"><text y="14" font-weight="600">${title}</text>\n${bars.join('\n')}</g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${2 * WIDTH + 16} ${TOP + 2 * HEIGHT}" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="600">CPU milliseconds for one streamed run (less is better)</text>
${panels.join('\n')}
</svg>
`;
}

function bar(label, median, most, line) {
  const y = 26 + line * LINE;
  const width = (median / most) * BAR;
  return (
    `<text y="${y + 13}">${label}</text>` +
    `<rect x="${LABEL}" y="${y}" width="${width.toFixed(1)}" height="17" fill="${label === TOOLGATE ? '#0b6bcb' : '#aab2bd'}"/>` +
    `<text x="${(LABEL + width + 6).toFixed(1)}" y="${y + 13}">${figure(median)}</text>`
  );
}
