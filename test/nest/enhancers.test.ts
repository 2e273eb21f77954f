import {
  BadRequestException,
  Body,
  Catch,
  ConflictException,
  DefaultValuePipe,
  HttpException,
  Injectable,
  InternalServerErrorException,
  NotFoundException,
  RequestTimeoutException,
  UseFilters,
  UseGuards,
  UseInterceptors,
  UsePipes,
  ValidationPipe,
  type CallHandler,
  type ExecutionContext,
} from '@nestjs/common';
import { Transform } from 'class-transformer';
import { IsNumber, IsString, Max } from 'class-validator';
import { catchError, defer, map, of, retry, throwError, timeout } from 'rxjs';
import { Arg, Tool, ToolFailure, Verdict, Write } from 'toolgate';
import { boot, clerk, description } from './app';

/** Calls one handler as a read and as a write, under the same class decorators. */
async function both(handler: () => unknown, decorators: ClassDecorator[] = [], options = {}) {
  @Injectable()
  class Tools {
    @Tool({ description })
    read() {
      return handler();
    }
    @Tool({ description })
    @Write()
    write() {
      return handler();
    }
  }
  for (const decorate of decorators) decorate(Tools);
  const { call, errors } = await boot({ providers: [Tools] }, options);
  const [read, write] = [await call('read'), await call('write')];
  return { outcomes: [read.outcome, write.outcome], read: read.text, write: write.text, errors };
}

const throwing = (error: unknown) => () => Promise.reject(error);
const piping = (...operators) =>
  UseInterceptors({ intercept: (_, next) => (next.handle().pipe as any)(...operators) });

describe('exceptions', () => {
  test.each([
    [new NotFoundException('No such order.'), 'No such order.'],
    [new BadRequestException(['a is wrong', 'b is wrong']), 'a is wrong; b is wrong'],
    [new HttpException({ code: 'LOCKED' }, 423), '{"code":"LOCKED"}'],
    [new BadRequestException(new Error('password=hunter2')), 'Bad Request'],
  ])('a 4xx reaches the model: %#', async (error, text) => {
    expect(await both(throwing(error))).toEqual({
      outcomes: ['failed', 'failed'],
      read: text,
      write: text,
      errors: [],
    });
  });

  test.each([
    new InternalServerErrorException('hunter2'),
    new HttpException('hunter2', 302),
    new Error('hunter2'),
  ])("any other goes only to Nest's logger: %#", async (error) => {
    const { outcomes, read, write, errors } = await both(throwing(error));
    expect(outcomes).toEqual(['failed', 'unknown']);
    expect(read + write).not.toContain('hunter2');
    expect(errors).toEqual(Array(2).fill(expect.stringMatching(/reference.*hunter2.*Toolgate:test$/s)));
  });

  test("the app's mapError comes first", async () => {
    const mapError = (error) => (error instanceof NotFoundException ? new ToolFailure('Mine.') : undefined);
    expect((await both(throwing(new NotFoundException()), [], { mapError })).read).toBe('Mine.');
    expect((await both(throwing(new ConflictException('Taken.')), [], { mapError })).read).toBe('Taken.');
  });
});

describe('interceptors', () => {
  test('wrap the handler, outermost first, with their dependencies and context', async () => {
    @Injectable()
    class Label {
      intercept(context: ExecutionContext, next: CallHandler) {
        const http = context.switchToHttp();
        http.getResponse().setHeader('x-label', '1');
        const label = `${context.getClass().name}.${context.getHandler().name} ${http.getRequest().user.id}`;
        return next.handle().pipe(map((value) => `${label} ${value}`));
      }
    }
    const { read, write } = await both(
      () => 'x',
      [UseInterceptors(Label), piping(map((value: string) => `(${value})`))],
    );
    expect([read, write]).toEqual(['Tools.read clerk (x)', 'Tools.write clerk (x)']);
  });

  test("an Observable's last value is the result", async () => {
    expect(await both(() => of('first', 'last'))).toMatchObject({ read: 'last', write: 'last' });
  });

  test("an Observable's 4xx reaches the model", async () => {
    const result = await both(() => throwError(() => new ConflictException('Taken.')));
    expect(result).toMatchObject({ outcomes: ['failed', 'failed'], write: 'Taken.' });
  });

  test.each([
    ['promise', (work) => work()],
    ['Observable', (work) => defer(work)],
  ])(
    'a retry repeats a read and never a write, and a fallback hides no unknown outcome: %s',
    async (_, as) => {
      const work = jest.fn(throwing(new Error('down')));
      const { outcomes } = await both(
        () => as(work),
        [
          piping(
            retry(2),
            catchError(() => of('fallback')),
          ),
        ],
      );
      expect(outcomes).toEqual(['succeeded', 'unknown']);
      expect(work).toHaveBeenCalledTimes(3 + 1);
    },
  );

  test('one that throws before the handler fails a write that never started', async () => {
    const work = jest.fn();
    const { outcomes } = await both(work, [
      UseInterceptors({ intercept: throwing(new Error('down')) as any }),
    ]);
    expect(outcomes).toEqual(['failed', 'failed']);
    expect(work).not.toHaveBeenCalled();
  });

  test("a timeout's 408 does not claim that a running write changed nothing", async () => {
    const slow = () => new Promise((resolve) => setTimeout(resolve, 50));
    const giveUp = piping(timeout({ first: 1, with: () => throwError(() => new RequestTimeoutException()) }));
    expect((await both(slow, [giveUp])).outcomes).toEqual(['failed', 'unknown']);
  });
});

describe('rewriting the request', () => {
  const own = (context: ExecutionContext) => {
    const request = context.switchToHttp().getRequest();
    return (request.body.owner = request.user.id);
  };
  const replace = (context: ExecutionContext) => (context.switchToHttp().getRequest().query = { owner: 'x' });

  test.each([
    ['A guard', UseGuards({ canActivate: own })],
    ['An interceptor', UseInterceptors({ intercept: (context, next) => (own(context), next.handle()) })],
    ['An interceptor', UseInterceptors({ intercept: (context, next) => (replace(context), next.handle()) })],
  ])('%s that does so stops the call, since the handler would not see it', async (who, decorator) => {
    const work = jest.fn();
    const { outcomes, errors } = await both(work, [decorator]);
    expect(outcomes).toEqual(['failed', 'failed']);
    expect(errors).toEqual(Array(2).fill(expect.stringMatching(`${who} of Tools.* changed .* in a pipe`)));
    expect(work).not.toHaveBeenCalled();
  });
});

describe('filters', () => {
  class OutOfStock extends Error {}
  const sending = (status: number, ...types) => {
    @Catch(...types)
    class Filter {
      catch(error: Error, host) {
        host
          .switchToHttp()
          .getResponse()
          .status(status)
          .json({ message: `Filtered: ${error.message}` });
      }
    }
    return UseFilters(Filter);
  };

  test('the nearest that matches decides, and a 4xx that it sends reaches the model', async () => {
    const filters = [sending(500), sending(409, OutOfStock), sending(500, TypeError)];
    const result = await both(throwing(new OutOfStock('none left')), filters);
    expect(result).toMatchObject({ outcomes: ['failed', 'failed'], write: 'Filtered: none left' });
  });

  test('a 5xx that it sends stays hidden', async () => {
    const { outcomes, read, write } = await both(throwing(new Error('hunter2')), [sending(500)]);
    expect(outcomes).toEqual(['failed', 'unknown']);
    expect(read + write).not.toContain('hunter2');
  });

  test.each([
    [200, []],
    [400, []],
    [400, [Error]],
  ])(
    "a catch-all's blanket %d neither shows an error nor says that nothing changed",
    async (status, types) => {
      const { outcomes, read, write } = await both(throwing(new Error('hunter2')), [
        sending(status, ...types),
      ]);
      expect(outcomes).toEqual(['failed', 'unknown']);
      expect(read + write).not.toContain('hunter2');
      const refused = await both(throwing(new NotFoundException('No order.')), [sending(status, ...types)]);
      expect(refused).toMatchObject({ outcomes: ['failed', 'failed'], read: 'No order.' });
    },
  );

  test("a catch-all's 409, and a specific filter's 400, reach the model", async () => {
    for (const filter of [sending(409), sending(400, OutOfStock)])
      expect((await both(throwing(new OutOfStock('none')), [filter])).write).toBe('Filtered: none');
  });

  test('a ToolFailure passes a catch-all', async () => {
    expect((await both(throwing(new ToolFailure('No.')), [sending(500)])).write).toBe('No.');
  });

  test("a value from it answers a read, and leaves a write's outcome unknown", async () => {
    const result = await both(throwing(new Error('down')), [UseFilters({ catch: () => 'fallback' })]);
    expect(result).toMatchObject({ outcomes: ['succeeded', 'unknown'], read: 'fallback' });
  });

  test("it can't lift a guard's refusal", async () => {
    const work = jest.fn();
    const decorators = [UseFilters({ catch: () => 'fine' }), UseGuards({ canActivate: () => false })];
    expect((await both(work, decorators)).outcomes).toEqual(['denied', 'denied']);
    expect(work).not.toHaveBeenCalled();
  });
});

describe('pipes', () => {
  class RefundDto {
    @IsString() order!: string;
    @Transform(({ value }) => value * 100) @IsNumber() @Max(5000, { groups: ['small'] }) cents!: number;
  }
  const suffix = { transform: (dto: RefundDto) => Object.assign(dto, { order: `${dto.order}-eu` }) };

  test.each([
    ['changes the DTO', suffix],
    [
      'gives a plain copy',
      { transform: (dto: RefundDto) => ({ order: `${dto.order}-eu`, cents: dto.cents }) },
    ],
  ])(
    'what the approver is shown is what runs, each transform applied once, when a pipe %s',
    async (_, pipe) => {
      @Injectable()
      class Billing {
        @Tool({ description })
        @Write()
        @UsePipes(new ValidationPipe({ transform: true, whitelist: true }), pipe)
        refund(dto: RefundDto) {
          return `${dto.order} ${dto.cents}`;
        }
      }
      const { call, runner } = await boot({ providers: [Billing] }, { policy: () => Verdict.confirm() });
      const { run } = await call('refund', { order: 'A1', cents: 12 });
      expect(run.pending[0].input).toEqual({ order: 'A1-eu', cents: 1200 });
      await runner.approve(run.pending[0].id, { by: clerk });
      expect((await runner.resume(run.id, { actor: clerk })).text).toBe('A1-eu 1200');
    },
  );

  test("a ValidationPipe's own options still hold", async () => {
    @Injectable()
    class Billing {
      @Tool({ description })
      @UsePipes(new ValidationPipe({ groups: ['small'] }))
      quote(dto: RefundDto) {
        return dto.cents;
      }
    }
    const { call } = await boot({ providers: [Billing] }, { validation: { strictGroups: true } });
    expect((await call('quote', { order: 'A1', cents: 50 })).text).toBe('5000');
    expect(await call('quote', { order: 'A1', cents: 51 })).toMatchObject({
      outcome: 'invalid',
      text: expect.stringContaining('cents must not be greater than 5000'),
    });
  });

  test("each @Arg goes through the method's pipes and its own", async () => {
    @Injectable()
    class Naming {
      transform(value, { data }) {
        return value && `${data}=${value}`;
      }
    }
    @Injectable()
    class Search {
      @Tool({ description })
      @Write()
      @UsePipes(Naming)
      save(
        @Arg('q') q: string,
        @Arg('sort', { optional: true }) @Body('sort', new DefaultValuePipe('new')) sort: string,
      ) {
        return `${q} ${sort}`;
      }
    }
    const { call } = await boot({ providers: [Search] });
    expect((await call('save', { q: 'tea' })).text).toBe('q=tea new');
  });
});
