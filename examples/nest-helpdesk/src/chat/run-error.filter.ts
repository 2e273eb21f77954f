import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { Response } from 'express';
import { RunAccessError, RunConflictError } from 'toolgate';

@Catch(RunAccessError, RunConflictError)
export class RunErrorFilter implements ExceptionFilter<Error> {
  catch(error: Error, host: ArgumentsHost): void {
    const response = host.switchToHttp().getResponse<Response>();
    response.status(error instanceof RunAccessError ? 404 : 409).json({ message: error.message });
  }
}
