import { IsNumber, IsPositive, Length, Matches } from 'class-validator';
import { Describe } from 'toolgate';

export class RefundDto {
  @Describe('Four-digit order number')
  @Matches(/^\d{4}$/)
  orderId!: string;

  @Describe('In US dollars')
  @IsNumber({ maxDecimalPlaces: 2 })
  @IsPositive()
  amount!: number;

  @Describe('Kept with the refund')
  @Length(1, 500)
  @Matches(/^\P{C}*$/u, { message: 'reason must be one line, with no hidden characters' })
  reason!: string;
}
