import { inputOf, offerToClaude } from './inputs';
import { Ajv2020 } from 'ajv/dist/2020';
import { plainToInstance } from 'class-transformer';
import { validate } from 'class-validator';
import fc from 'fast-check';
import { dtoPlans, generate, validationOptions } from './generated-dtos';

const copy = (value) => JSON.parse(JSON.stringify(value));

it('agrees with stock class-validator, class-transformer, its own schema and the API on generated DTOs', async () => {
  const ajv = new Ajv2020({
    strict: false,
    validateFormats: false,
    validateSchema: false,
    code: { optimize: false },
  });
  const seen = { accepted: 0, refusedByBoth: 0 };

  await fc.assert(
    fc.asyncProperty(
      dtoPlans,
      validationOptions,
      fc.infiniteStream(fc.noShrink(fc.noBias(fc.nat(9999)))),
      async (plan, validation, dice) => {
        const { type, sample } = generate(plan);
        const spec = inputOf(type, { validation });
        await offerToClaude(spec);
        const [fitsSchema, fitsWire] = [ajv.compile(spec.schema), ajv.compile(spec.wire)];
        const pick = (values) => values[dice.next().value % values.length];

        for (let round = 0; round < 12; round++) {
          const spoiled = round >= 8;
          const raw = copy(sample(pick, () => spoiled && dice.next().value % 8 === 0));
          const before = JSON.stringify(raw);
          const checked = await spec.check(raw);
          expect(JSON.stringify(raw)).toBe(before);
          // Junk can make class-transformer throw, which is a refusal too.
          const stock = await Promise.resolve()
            .then(() => plainToInstance(type, copy(raw)))
            .catch(() => undefined);
          const stockAccepts = stock !== undefined && (await validate(stock, validation)).length === 0;

          if (checked.ok) {
            seen.accepted++;
            expect({ raw, stockAccepts, schema: fitsSchema(raw), wire: fitsWire(raw) }).toEqual({
              raw,
              stockAccepts: true,
              schema: true,
              wire: true,
            });
            expect(checked.value).toStrictEqual(stock);
            const restored = spec.restore(copy(spec.store(checked.value)));
            expect(restored).toStrictEqual(stock);
            expect(await spec.recheck(restored)).toEqual([]);
          } else if (stockAccepts) {
            // Only the traps may be refused here, and the schema says so.
            expect({ raw, fits: fitsSchema(raw) }).toEqual({ raw, fits: false });
            if (!spoiled && !isTrap(checked.problems))
              throw new Error(`${before} was refused: ${checked.problems.join('; ')}`);
          } else seen.refusedByBoth++;
        }
      },
    ),
    { seed: Number(process.env.SEED ?? 20_270_102), numRuns: Number(process.env.RUNS ?? 200) },
  );
  expect(seen.accepted).toBeGreaterThan(500);
  expect(seen.refusedByBoth).toBeGreaterThan(500);
}, 600_000);

/** A value of another type, where class-validator has been told to skip the rule that gives the type. */
const isTrap = (problems: readonly string[]) =>
  problems.every((problem) => /must be (an integer|one of )/.test(problem));
