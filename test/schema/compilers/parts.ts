import { Min } from 'class-validator';

export enum Size {
  Small = 'small',
  Large = 'large',
}

export class Line {
  @Min(1) quantity!: number;
}

export class Address {
  @Min(1) floor!: number;
}
