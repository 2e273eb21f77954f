import type { DynamicModule, FactoryProvider } from '@nestjs/common';
import type { ModulesContainer } from '@nestjs/core';
import { ToolRunner } from '../runner/tool-runner';
import { AppRunners, REGISTRATION, type Registration } from './app-runners';
import { getRunnerToken } from './inject-runner';
import { lifecycleModule } from './lifecycle-module';
import { nest } from './nest-parts';
import type { ToolgateAsyncOptions, ToolgateOptions } from './toolgate-options';

/**
 * Makes a `ToolRunner` over the app's `@Tool` providers, injectable everywhere. Import it once for each runner.
 *
 * @example
 * @Module({ imports: [ToolgateModule.forRoot({ client: new Anthropic(), model: 'claude-opus-5-6' })] })
 * class AppModule {}
 */
export class ToolgateModule {
  static forRoot(options: ToolgateOptions): DynamicModule {
    return ToolgateModule.forRootAsync({ name: options.name, useFactory: () => options });
  }

  static forRootAsync({ name, imports = [], inject = [], useFactory }: ToolgateAsyncOptions): DynamicModule {
    const registration: Registration = { name };
    const { ModulesContainer: container } = nest.core;
    const hostIn = (modules: ModulesContainer) => AppRunners.of(modules).hostOf(registration);

    // No runner depends on its options, so the options may depend on providers that inject a runner.
    const runners: FactoryProvider[] = [
      {
        provide: ToolRunner,
        inject: [container],
        useFactory: (modules: ModulesContainer) => AppRunners.of(modules).defaultRunner(),
      },
    ];
    if (name !== undefined) {
      runners.push({
        provide: getRunnerToken(name),
        inject: [container],
        useFactory: (modules: ModulesContainer) => hostIn(modules).runner,
      });
    }
    return {
      module: ToolgateModule,
      global: true,
      imports: [...imports, lifecycleModule()],
      providers: [
        ...runners,
        { provide: REGISTRATION, useValue: registration },
        {
          provide: 'ToolgateOptions',
          inject: [container, ...inject],
          useFactory: async (modules: ModulesContainer, ...dependencies: unknown[]) => {
            hostIn(modules).configure(await useFactory(...dependencies));
            return true;
          },
        },
      ],
      exports: runners.map(({ provide }) => provide),
    };
  }
}
