import { IsOptional, IsString, IsUUID, Matches, MaxLength } from 'class-validator';

export class MessageDto {
  @MaxLength(4000, { message: 'A message may have 4000 characters.' })
  @Matches(/\S/, { message: 'The message is empty.' })
  text!: string;

  /** Sending the same message twice does nothing twice. */
  @IsUUID()
  requestId!: string;

  /** Absent for the first message. */
  @IsOptional()
  @IsString()
  runId?: string;
}
