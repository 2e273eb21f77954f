import type { ModulesContainer } from '@nestjs/core';
import { ToolConfigError } from '../domain/errors';
import { ToolRunner } from '../runner/tool-runner';
import { deferredRunner } from './deferred-runner';
import type { Module } from './nest-parts';
import { dependenciesOf, labelOf, wrappersOf } from './providers';
import { RunnerHost } from './runner-host';

export const REGISTRATION = Symbol('ToolgateRegistration');

/** One call of `forRoot` or `forRootAsync`. Several apps may be made from it, so it holds no state. */
export interface Registration {
  readonly name: string | undefined;
}

const ofApp = new WeakMap<ModulesContainer, AppRunners>();

/** All the runners of one app. */
export class AppRunners {
  private readonly hosts = new Map<Registration, RunnerHost>();
  private checked: Promise<void> | undefined;

  static of(modules: ModulesContainer): AppRunners {
    const runners = ofApp.get(modules) ?? new AppRunners(modules);
    ofApp.set(modules, runners);
    return runners;
  }

  private constructor(private readonly modules: ModulesContainer) {
    for (const module of modules.values()) {
      const registration = registrationIn(module);
      if (registration) this.hosts.set(registration, new RunnerHost(registration.name, module, modules));
    }
  }

  hostOf(registration: Registration): RunnerHost {
    const host = this.hosts.get(registration);
    if (host) return host;
    throw new ToolConfigError("ToolgateModule can't be loaded lazily. Import it from the app's root module.");
  }

  /** What a plain `ToolRunner` injects. */
  defaultRunner(): ToolRunner {
    return (
      this.defaultHost()?.runner ??
      deferredRunner(() => {
        throw new ToolConfigError(this.ambiguity('Something'));
      })
    );
  }

  check(): Promise<void> {
    return (this.checked ??= this.problems().then((problems) => {
      if (problems.length > 0) throw new ToolConfigError(problems);
    }));
  }

  start(): void {
    for (const host of this.hosts.values()) host.start();
  }

  async stop(): Promise<void> {
    await Promise.all([...this.hosts.values()].map((host) => host.stop()));
  }

  private defaultHost(): RunnerHost | undefined {
    const hosts = [...this.hosts.values()];
    return hosts.length === 1 ? hosts[0] : hosts.find((host) => host.registeredAs === undefined);
  }

  private async problems(): Promise<string[]> {
    const hosts = [...this.hosts.values()];
    const problems = [
      ...repeated(hosts.map((host) => host.registeredAs)),
      ...repeated(hosts.flatMap((host) => host.name ?? [])),
    ].map((name) =>
      name === undefined
        ? 'Two ToolgateModules have no `name`. Give each its own; for forRootAsync it goes beside `useFactory`.'
        : `Two ToolgateModules are named "${name}". Give each its own name, or import it only once: it is global.`,
    );
    if (!this.defaultHost()) {
      const injectors = [...this.modules.values()]
        .flatMap((module) => [...wrappersOf(module), ...module.injectables.values()])
        .filter((wrapper) => dependenciesOf(wrapper).some(({ token }) => token === ToolRunner));
      problems.push(...injectors.map((wrapper) => this.ambiguity(labelOf(wrapper))));
    }
    for (const host of hosts) {
      const prefix = hosts.length > 1 && host.name !== undefined ? `Runner "${host.name}": ` : '';
      problems.push(...(await host.problems()).map((problem) => prefix + problem));
    }
    return problems;
  }

  private ambiguity(who: string): string {
    const names = [...this.hosts.keys()].map(({ name }) => `"${name}"`).join(', ');
    return `${who} asks for ToolRunner, but the app has several: ${names}. Choose one with @InjectRunner(name) or getRunnerToken(name).`;
  }
}

function registrationIn(module: Module): Registration | undefined {
  return module.providers.get(REGISTRATION)?.instance as Registration | undefined;
}

function repeated<T>(values: readonly T[]): T[] {
  return values.filter((value, index) => values.indexOf(value) !== index);
}
