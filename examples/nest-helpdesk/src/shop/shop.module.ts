import { Module, type DynamicModule } from '@nestjs/common';
import { Database, openDatabase } from '../database';
import { MailService } from './mail.service';
import { OrdersService } from './orders.service';
import { RefundPolicy } from './refund.policy';
import { stockShop } from './stock-shop';

@Module({ providers: [OrdersService, MailService, RefundPolicy], exports: [OrdersService] })
export class ShopModule {
  static at(location: string): DynamicModule {
    const database = { provide: Database, useFactory: () => stockShop(openDatabase(location)) };
    return { module: ShopModule, global: true, providers: [database], exports: [Database] };
  }
}
