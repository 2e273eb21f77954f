import { ownMarks, type MemberMark } from '../../decorators/member-marks';
import type { Class } from '../domain/class';

/** A mark, with the prototype or class that it was made on. */
export type PlacedMark = MemberMark & { readonly owner: object; readonly isStatic: boolean };

/** The marks of a class and its ancestors by member, ancestors' members first. Each list has the nearest class's marks first. */
export function markedMembers(toolClass: Class): Map<MemberMark['key'], PlacedMark[]> {
  const members = new Map<MemberMark['key'], PlacedMark[]>();
  const add = (owner: object, isStatic: boolean, marks: readonly MemberMark[]) => {
    for (const mark of marks)
      members.set(mark.key, [{ ...mark, owner, isStatic }, ...(members.get(mark.key) ?? [])]);
  };
  for (const [owners, isStatic] of [
    [lineage(toolClass.prototype), false],
    [lineage(toolClass), true],
  ] as const) {
    for (const owner of owners) {
      add(owner, isStatic, ownMarks(owner));
      for (const method of ownMethods(owner)) add(owner, isStatic, ownMarks(method).filter(isStandard));
    }
  }
  return members;
}

const isStandard = (mark: MemberMark) => mark.misuse === 'standard';

/** From the oldest ancestor down, without the root that all objects share. */
export function lineage(start: object | undefined): object[] {
  const chain: object[] = [];
  for (let link = start; link && Object.getPrototypeOf(link); link = Object.getPrototypeOf(link))
    chain.unshift(link);
  return chain;
}

function ownMethods(owner: object): object[] {
  return Object.getOwnPropertyNames(owner)
    .map((key): unknown => Object.getOwnPropertyDescriptor(owner, key)?.value)
    .filter((value) => typeof value === 'function');
}
