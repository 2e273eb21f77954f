export const MODEL = 'claude-opus-5-6';
export const QUESTION = 'Has order 4500012345 arrived, and was anything missing?';
export const SYSTEM =
  'You help the purchasing team of a wholesaler. Look things up before you answer, and quote order numbers. ';
/** Stands in every result, so that a request shows whether the result went back. */
export const SUPPLIER = 'Nordic Fasteners';

const NOUNS = 'orders invoices shipments suppliers claims contracts payments quotes returns receipts'.split(
  ' ',
);
const LINE_BYTES = 84;

export function lookupName(index) {
  return `find_${NOUNS[index % NOUNS.length]}_${Math.floor(index / NOUNS.length) + 1}`;
}

/**
 * What each runner turns into tools of its own kind. `input` names a shape in dtos.mjs and zod-schemas.mjs.
 * `ledger.note` hears every call. A result is a fresh object each time, as a service's would be.
 */
export function toolsFor({ tools = 10, resultBytes = 1000, extraTool }, ledger) {
  const result = (input) => ({
    orderId: input.orderId,
    supplier: SUPPLIER,
    lines: linesOf(Math.floor(resultBytes / LINE_BYTES)),
  });
  const lookups = Array.from({ length: tools }, (_, index) => ({
    name: lookupName(index),
    input: 'query',
    description:
      `Returns the ${NOUNS[index % NOUNS.length]} of one purchase order in region ${index + 1}, with their lines. ` +
      'Use it when the user names an order. It does not search by supplier, and it returns no bank details.',
    result,
  }));
  return [...lookups, ...(extraTool ? [EXTRA_TOOLS[extraTool]] : [])].map(({ result, ...tool }) => ({
    ...tool,
    async run(input) {
      await ledger.note(tool.name, input);
      return result(input);
    },
  }));
}

export function linesOf(count) {
  const lines = [];
  for (let line = 1; line <= count; line++) {
    lines.push({ sku: `SKU-${10_000 + line}`, name: 'Hex bolt M8 x 40, zinc', quantity: line, price: 12.75 });
  }
  return lines;
}

const saved = () => ({ supplier: SUPPLIER, saved: true });

const EXTRA_TOOLS = {
  document: { name: 'review_document', input: 'document', description: 'Reviews a text.', result: saved },
  order: { name: 'price_order', input: 'order', description: 'Prices a draft order.', result: saved },
  refund: { name: 'refund', input: 'refund', description: 'Refunds an amount.', write: true, result: saved },
};
