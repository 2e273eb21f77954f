export function quantile(samples, share) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  return sorted[Math.floor(at)] + (sorted[Math.ceil(at)] - sorted[Math.floor(at)]) * (at % 1);
}

export function figure(value) {
  const size = Math.abs(value);
  const digits = size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3;
  return value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** The median, and half the distance between the quartiles. */
export function withSpread(samples) {
  const median = quantile(samples, 0.5);
  if (samples.length === 1) return figure(median);
  const spread = (quantile(samples, 0.75) - quantile(samples, 0.25)) / 2 / Math.abs(median);
  return `${figure(median)} ±${Math.round(spread * 100)}%`;
}
