import type { DynamicModule, NestModule } from '@nestjs/common';
import type { ApplicationConfig, ModulesContainer } from '@nestjs/core';
import { AppRunners } from './app-runners';
import { nest } from './nest-parts';
import { unwrapRunEvents } from './unwrap-run-events';

class ToolgateLifecycleModule implements NestModule {
  config: ApplicationConfig | undefined;

  /** The one hook that comes after `useGlobalInterceptors` and before the routes are built. */
  configure(): void {
    if (this.config) unwrapRunEvents(this.config);
  }
}

/**
 * Holds the hooks. Nest starts modules from the farthest to the root and stops them in reverse, so one that is
 * nearer than the root starts after the app's database has opened, and stops before it closes.
 * It must stay apart from the global module, which Nest 12 starts first whatever its distance.
 */
export function lifecycleModule(): DynamicModule {
  return {
    module: ToolgateLifecycleModule,
    providers: [
      {
        provide: 'ToolgateLifecycle',
        inject: [nest.core.ModulesContainer, nest.core.ApplicationConfig, ToolgateLifecycleModule],
        useFactory(modules: ModulesContainer, config: ApplicationConfig, own: ToolgateLifecycleModule) {
          own.config = config;
          for (const module of modules.values()) {
            if (module.metatype === ToolgateLifecycleModule) module.distance = -1;
          }
          const runners = AppRunners.of(modules);
          return {
            onModuleInit: () => runners.check(),
            onApplicationBootstrap: () => runners.start(),
            onModuleDestroy: () => runners.stop(),
          };
        },
      },
    ],
  };
}
