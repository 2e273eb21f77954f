import 'reflect-metadata';
import assert from 'node:assert/strict';
import { Inject, Injectable, Module, Scope } from '@nestjs/common';
import { NestFactory, REQUEST } from '@nestjs/core';
import { ToolRunner } from 'toolgate';
import { ToolgateModule } from 'toolgate/nest';
import { repeat } from '../harness/repeat.mjs';
import { conversingWith } from '../runners/toolgate.mjs';
import { stage } from '../work/stage.mjs';
import { ACTOR, baseOptions, serviceOf } from '../work/toolgate-options.mjs';

/** Runs in a Nest app, whose tools are on one provider among many. */
export async function prepare({ requestScoped, providers, ...params }) {
  const { ledger, settings, checkedRun } = stage(params);
  let builtFor;
  class Purchasing extends serviceOf(settings.tools) {
    constructor(request) {
      super();
      builtFor = request?.user?.id;
    }
  }
  if (requestScoped) Inject(REQUEST)(Purchasing, undefined, 0);
  Injectable({ scope: requestScoped ? Scope.REQUEST : Scope.DEFAULT })(Purchasing);

  class App {}
  Module({
    imports: [ToolgateModule.forRoot({ ...baseOptions(settings), threads: settings.threads })],
    providers: [Purchasing, ...Array.from({ length: providers }, () => class Other {})],
  })(App);
  const app = await NestFactory.createApplicationContext(App, { logger: ['error'] });
  const converse = conversingWith(app.get(ToolRunner), ACTOR);
  await checkedRun(converse);
  assert.equal(builtFor, requestScoped ? ACTOR.id : undefined);

  return {
    round: async (ms) => ({
      cpuMsACall: (await repeat(() => checkedRun(converse), ms)).cpuMs / ledger.callsARun,
    }),
    close: () => app.close(),
  };
}
