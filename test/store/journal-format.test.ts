import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const read = (path: string) => readFileSync(join(__dirname, '../..', path), 'utf8');
const namesIn = (text: string) => [...text.matchAll(/`([\w$?]+)`/g)].map(([, name]) => name);

/** The fields of each event type in the source, with a `?` after optional ones. */
function declaredEvents(): Record<string, string[]> {
  const source = ts.createSourceFile('', read('src/journal/journal-event.ts'), ts.ScriptTarget.Latest, true);
  const named = (name) => source.statements.find((node: any) => node.name?.text === name) as any;
  const fieldsOf = (type): string[] => {
    if (ts.isIntersectionTypeNode(type)) return type.types.flatMap(fieldsOf);
    if (ts.isTypeReferenceNode(type)) return fieldsOf(named(type.typeName.getText()));
    return type.members.map(({ name, questionToken }) => name.text + (questionToken ? '?' : ''));
  };
  return Object.fromEntries(
    named('Bodies').members.map(({ name, type }) => [name.text, fieldsOf(type).sort()]),
  );
}

/** The cells of each row of the table under a heading. */
function tableUnder(heading: string): string[][] {
  const [table] = /(^\|.*\n)+/m.exec(read('docs/storage.md').split(`# ${heading}\n`)[1])!;
  const rows = table.trim().split('\n').slice(2);
  return rows.map((row) => row.split('|').slice(1, -1));
}

test('the manual lists every journal event with its fields, and explains each field', () => {
  const events = declaredEvents();
  const listed = tableUnder('Events').map(([type, , fields]) => [namesIn(type)[0], namesIn(fields).sort()]);
  expect(Object.fromEntries(listed)).toEqual(events);

  const fields = Object.values(events).flatMap((names) => names.map((name) => name.replace('?', '')));
  expect(new Set(tableUnder('Fields').flatMap(([names]) => namesIn(names)))).toEqual(new Set(fields));
});
