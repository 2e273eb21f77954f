// index.mts is this file's twin. Keep the two alike.
import * as common from '@nestjs/common';
import * as constants from '@nestjs/common/constants.js';
import * as core from '@nestjs/core';
import { GuardsConsumer } from '@nestjs/core/guards/guards-consumer.js';
import { Injector } from '@nestjs/core/injector/injector.js';
import { InterceptorsConsumer } from '@nestjs/core/interceptors/interceptors-consumer.js';
import { REQUEST_CONTEXT_ID } from '@nestjs/core/router/request/request-constants.js';
import { useNest } from './nest-parts';

useNest({
  common,
  core,
  constants,
  guards: new GuardsConsumer(),
  interceptors: new InterceptorsConsumer(),
  injector: new Injector(),
  contextIdKey: REQUEST_CONTEXT_ID,
});

export type { ChatApproval, ChatEvent } from './chat-event';
export { getRunnerToken, InjectRunner } from './inject-runner';
export { streamRun, type StreamRunOptions } from './stream-run';
export type { ToolRequest } from './tool-request';
export { ToolgateModule } from './toolgate-module';
export type { ToolgateAsyncOptions, ToolgateOptions } from './toolgate-options';
