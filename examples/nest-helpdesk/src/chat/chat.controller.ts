import { Body, Controller, Get, Param, Post, RequestMethod, Sse, UseFilters } from '@nestjs/common';
import { ToolRunner } from 'toolgate';
import { streamRun } from 'toolgate/nest';
import { SignedIn } from '../demo/signed-in.decorator';
import type { User } from '../demo/users';
import { Settings } from '../settings';
import { MessageDto } from './message.dto';
import { RunErrorFilter } from './run-error.filter';
import { transcriptOf } from './transcript';

@Controller('chat/api')
@UseFilters(RunErrorFilter)
export class ChatController {
  constructor(
    private readonly runner: ToolRunner,
    private readonly settings: Settings,
  ) {}

  @Get('session')
  session(@SignedIn() user: User) {
    return { name: user.name, live: this.settings.live };
  }

  @Sse('messages', { method: RequestMethod.POST })
  send(@SignedIn() actor: User, @Body() { text, runId, requestId }: MessageDto) {
    return streamRun(this.runner, { actor, input: text, runId, requestId });
  }

  @Get('runs/:id')
  async transcript(@SignedIn() actor: User, @Param('id') id: string) {
    return transcriptOf(await this.runner.get(id, { actor }));
  }

  // A decision is only recorded. The module's worker then carries the run on.
  @Post('approvals/:id/confirm')
  confirm(@SignedIn() by: User, @Param('id') id: string) {
    return this.runner.approve(id, { by });
  }

  @Post('approvals/:id/cancel')
  cancel(@SignedIn() by: User, @Param('id') id: string) {
    return this.runner.reject(id, { by, reason: 'Cancelled in the chat' });
  }
}
