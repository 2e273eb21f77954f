import Database from 'libsql';

/** Makes the sample ERP, unless it is there already. */
export function createErp(file: string): void {
  const db = new Database(file, { timeout: 5000 });
  db.exec(`
    create table if not exists orders (id text primary key, supplier text not null, delivered_on text);
    create table if not exists order_lines (
      order_id text not null references orders, sku text not null, item text not null,
      ordered integer not null, received integer not null, unit_price_cents integer not null,
      primary key (order_id, sku)
    );
    create table if not exists claims (
      id integer primary key, order_id text not null references orders, sku text not null,
      quantity integer not null, amount_cents integer not null, reason text not null,
      filed_by text not null, idempotency_key text not null unique
    );
    create view if not exists line_status as
      select *, (select coalesce(sum(quantity), 0) from claims c where c.order_id = l.order_id and c.sku = l.sku) as claimed
      from order_lines l;

    insert or ignore into orders values
      ('4500012345', 'Nordwerk Bearings', '2026-11-17'),
      ('4500012346', 'Delta Packaging', '2026-11-19'),
      ('4500012347', 'Nordwerk Bearings', null);
    insert or ignore into order_lines values
      ('4500012345', 'BRG-6204', 'Ball bearing 6204', 200, 160, 385),
      ('4500012345', 'SEAL-35', 'Shaft seal 35 mm', 50, 50, 120),
      ('4500012346', 'BOX-M', 'Carton, medium', 1000, 1000, 42),
      ('4500012347', 'BRG-6306', 'Ball bearing 6306', 80, 0, 910);
  `);
  db.close();
}
