import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import express from 'express';
import { apiAs, office, serve } from './office';

@Module({})
class AppModule {}

const apps: { close(): Promise<void> }[] = [];
afterEach(() => Promise.all(apps.splice(0).map((app) => app.close())));

const inExpress =
  (path: string, ...before) =>
  (inbox) =>
    serve(express().use(path, ...before, inbox));

const inNest =
  (adapter: () => any, path = '/admin/inbox') =>
  async (inbox) => {
    const app = await NestFactory.create(AppModule, adapter(), {
      logger: false,
      forceCloseConnections: true,
    });
    apps.push(app);
    app.setGlobalPrefix('v1');
    app.use(path, inbox);
    await app.listen(0, '127.0.0.1');
    return app.getUrl();
  };

describe.each([
  ['node:http', serve, { basePath: '/admin/inbox' }],
  ['Express', inExpress('/admin/inbox'), {}],
  ['Express, at a path with a trailing slash', inExpress('/admin/inbox/'), {}],
  ['Express behind a JSON parser', inExpress('/admin/inbox', express.json()), {}],
  ['Express behind a form parser', inExpress('/admin/inbox', express.urlencoded()), {}],
  ['Express behind a raw parser', inExpress('/admin/inbox', express.raw({ type: '*/*' })), {}],
  ['Express behind a text parser', inExpress('/admin/inbox', express.text({ type: '*/*' })), {}],
  ['Nest on Express', inNest(() => new ExpressAdapter()), {}],
  ['Nest on Fastify', inNest(() => new FastifyAdapter()), {}],
  [
    'Nest on Fastify, at a path with a trailing slash',
    inNest(() => new FastifyAdapter(), '/admin/inbox/'),
    {},
  ],
])('in %s', (_name, mount, options) => {
  it.each(['/admin/inbox', '/admin/inbox/', '/admin/inbox?from=/mail'])(
    'serves the page at %s',
    async (path) => {
      const address = (await mount(office(options).inbox)) + path;
      const html = await (await fetch(address)).text();
      const links = [...html.matchAll(/(?:src|href)="(.*?)"/g)].map(([, link]) => new URL(link, address));
      const types = await Promise.all(
        links.map(async (link) => (await fetch(link)).headers.get('content-type')),
      );
      expect(types.map((type) => type?.split(';')[0])).toEqual([
        'image/svg+xml',
        'text/css',
        'text/javascript',
        'image/svg+xml',
      ]);
    },
  );

  it('lists and decides, and leaves other paths to the app', async () => {
    const { inbox, propose } = office(options);
    const url = `${await mount(inbox)}/admin/inbox`;
    const maria = apiAs(url, 'maria');
    const { id } = await propose();
    await propose();
    expect((await maria('approvals?limit=1')).body.items).toMatchObject([{ id }]);
    expect((await maria('reject', { id, reason: 'x'.repeat(20_000) })).status).toBe(413);
    const { body } = await maria('reject', { id, reason: 'Zu früh' });
    expect(body.approval.votes).toMatchObject([{ reason: 'Zu früh' }]);
    expect((await fetch(`${url}/page/tsconfig.json`)).status).toBe(404);
  });
});
