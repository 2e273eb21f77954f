import type { IncomingMessage } from 'node:http';
import { createParamDecorator, UnauthorizedException } from '@nestjs/common';
import { userOf } from './users';

export const SignedIn = createParamDecorator((_data, context) => {
  const user = userOf(context.switchToHttp().getRequest<IncomingMessage>());
  if (!user) throw new UnauthorizedException();
  return user;
});
