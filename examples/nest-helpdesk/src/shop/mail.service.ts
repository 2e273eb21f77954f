import { Injectable, NotFoundException } from '@nestjs/common';
import { Arg, Tool } from 'toolgate';
import { Database } from '../database';

export interface Mail {
  sender: string;
  body: string;
}

@Injectable()
export class MailService {
  constructor(private readonly db: Database) {}

  @Tool({
    description:
      "Returns the customer's mail about one order: sender and text. Use it to learn what the customer wants. It says nothing of the order's state.",
    untrusted: true,
  })
  async readMail(@Arg('orderId', { description: 'Four-digit order number' }) orderId: string): Promise<Mail> {
    const [mail] = await this.db.query<Mail>('select sender, body from mail where order_id = $1', orderId);
    if (!mail) throw new NotFoundException(`There is no mail about order ${orderId}.`);
    return mail;
  }
}
