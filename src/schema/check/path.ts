/** Such as `lines[0].amount`. A key that could be mistaken for a path is quoted. */
export function pathTo(parent: string, step: string | number): string {
  if (typeof step === 'number') return `${parent}[${step}]`;
  if (!/^[\w$-]+$/.test(step)) return `${parent}[${JSON.stringify(step)}]`;
  return parent ? `${parent}.${step}` : step;
}

export type Steps = readonly (string | number)[];

export const pathOf = (steps: Steps): string => steps.reduce<string>(pathTo, '');
