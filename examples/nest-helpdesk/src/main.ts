import { join } from 'node:path';
import { ValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { ToolRunner } from 'toolgate';
import { createInbox } from 'toolgate/inbox';
import { AppModule } from './app.module';
import { localOnly } from './demo/local-only';
import { userById, userOf } from './demo/users';
import { Settings } from './settings';

async function main(): Promise<void> {
  const settings = new Settings(process.argv.slice(2));
  const app = await NestFactory.create<NestExpressApplication>(AppModule.with(settings), {
    logger: ['warn', 'error'],
    forceCloseConnections: true,
  });
  app.use(localOnly);
  app.useGlobalPipes(new ValidationPipe({ whitelist: true }));
  app.useStaticAssets(join(__dirname, '../public'));
  app.use(
    '/inbox',
    createInbox({
      runner: app.get(ToolRunner),
      authenticate: userOf,
      isOperator: (actor) => actor.roles?.includes('manager') ?? false,
      nameOf: (actor) => userById(actor.id)?.name,
      signInUrl: '/',
    }),
  );
  app.enableShutdownHooks();
  await app.listen(settings.port, '127.0.0.1');

  console.log(settings.live ? 'Claude is live.' : 'Claude is scripted. Pass --live for the real one.');
  console.log(`The helpdesk is at ${await app.getUrl()}`);
}

main().catch((error: NodeJS.ErrnoException) => {
  console.error(
    error.code === 'EADDRINUSE' ? 'That port is taken. Pick another with --port.' : error.message,
  );
  process.exit(1);
});
