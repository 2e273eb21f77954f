import { IsInt, IsPositive, IsString, Length, Matches } from 'class-validator';
import { Describe } from 'toolgate';

export class ClaimDto {
  @Describe('Purchase order number')
  @Matches(/^\d{10}$/)
  orderId!: string;

  @Describe('Item code of the order line')
  @IsString()
  sku!: string;

  @Describe('Units to claim')
  @IsInt()
  @IsPositive()
  quantity!: number;

  @Describe('What the supplier is told')
  @Length(10, 500)
  reason!: string;
}
