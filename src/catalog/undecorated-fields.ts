import type { Logger } from '../domain/logger';
import type { InputSpec } from '../schema/input-spec';

export function undecoratedAdvice(fields: readonly string[]): string {
  const [has, it] = fields.length === 1 ? ['has', 'it'] : ['have', 'them'];
  return `${fields.join(', ')} ${has} no decorator, so the model can't set ${it}. Add a rule such as @IsString(), or @Exclude() if that is meant.`;
}

/** Warns of each DTO field that is no part of its input, once. */
export function undecoratedWarner(logger: Logger): (inputs: readonly InputSpec[]) => void {
  const reported = new Set<string>();
  return (inputs) => {
    const news = [...new Set(inputs.flatMap(({ undecorated }) => undecorated))].filter(
      (field) => !reported.has(field),
    );
    for (const field of news) reported.add(field);
    if (news.length > 0) logger.warn(`toolgate: ${undecoratedAdvice(news)}`);
  };
}
