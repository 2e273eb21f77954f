import type * as Common from '@nestjs/common';
import type * as Constants from '@nestjs/common/constants.js';
import type * as Core from '@nestjs/core';
import type { GuardsConsumer } from '@nestjs/core/guards/guards-consumer.js';
import type { Injector } from '@nestjs/core/injector/injector.js';
import type { InterceptorsConsumer } from '@nestjs/core/interceptors/interceptors-consumer.js';

export type { InstanceWrapper } from '@nestjs/core/injector/instance-wrapper.js';
export type { Module } from '@nestjs/core/injector/module.js';

interface NestParts {
  readonly common: typeof Common;
  readonly core: typeof Core;
  readonly constants: typeof Constants;
  readonly guards: GuardsConsumer;
  readonly interceptors: InterceptorsConsumer;
  readonly injector: Injector;
  readonly contextIdKey: symbol;
}

/** Nest 12 is ESM-only and this code is CommonJS, so the entry point that the app loaded imports Nest and hands it over. */
export let nest: NestParts;

export function useNest(parts: NestParts): void {
  nest = parts;
}
