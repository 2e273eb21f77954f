import { Controller, NotFoundException, Param, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import { userById } from './users';

@Controller('sign-in')
export class SignInController {
  /** The chat and the inbox each get their own cookie, so that one browser can be both people. */
  @Post(':user/:place')
  signIn(@Param('user') id: string, @Param('place') place: string, @Res() response: Response): void {
    if (!userById(id) || !['chat', 'inbox'].includes(place)) throw new NotFoundException();
    response.cookie('helpdesk_user', id, { path: `/${place}`, httpOnly: true, sameSite: 'strict' });
    response.redirect(303, `/${place}/`);
  }
}
