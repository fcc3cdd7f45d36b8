// Compiled, never run, by interface.test.ts. An error names the released function or type, and what it lost.
import type * as Today from "../../index.ts";
import type * as Released from "./0.1.0/library.d.mts";

type Opaque = ((...args: never[]) => unknown) | AbortSignal | Uint8Array;
type Member<T, Key> = T extends unknown ? (Key extends keyof T ? T[Key] : never) : never;

/** The paths of the fields and values that `Old` has and `New` has not. Assignability overlooks a lost optional field. */
type Lost<Old, New, Path extends string> = unknown extends Old | New
  ? never
  : Old extends Opaque | undefined
    ? never
    : Old extends readonly (infer Item)[]
      ? Lost<Item, Extract<New, readonly unknown[]>[number], `${Path}[]`>
      : Old extends object
        ? { [Key in keyof Old & string]: Lost<Old[Key], Member<New, Key>, `${Path}.${Key}`> }[keyof Old & string]
        : Old extends New
          ? never
          : Path;

/** A result may gain named values, such as a kind of failure. */
type Open<T> = T extends string
  ? string
  : T extends (...args: never[]) => infer Value
    ? (...args: never[]) => Open<Value>
    : T extends AbortSignal | Uint8Array
      ? T
      : T extends object
        ? { [Key in keyof T]: Open<T[Key]> }
        : T;

type Unless<A, B, Complaint> = [A] extends [B] ? never : Complaint;
type InputBreaks<Old, New, Path extends string> = Lost<Old, New, Path> | Unless<Old, New, `${Path} takes less`>;
type OutputBreaks<Old, New, Path extends string> = Lost<Old, New, Path> | Unless<New, Open<Old>, `${Path} changed`>;
type CallBreaks<Old, New, Name extends string> = Old extends (...args: infer OldArgs) => infer OldValue
  ? New extends (...args: infer NewArgs) => infer NewValue
    ?
        | Lost<OldArgs[0], NewArgs[0], `${Name}(0)`>
        | Lost<OldArgs[1], NewArgs[1], `${Name}(1)`>
        | Lost<OldArgs[2], NewArgs[2], `${Name}(2)`>
        | Unless<New, (...args: OldArgs) => OldValue extends Promise<unknown> ? Promise<unknown> : unknown, Name>
        | OutputBreaks<Awaited<OldValue>, Awaited<NewValue>, `${Name}()`>
        | Unless<Extract<NewValue, Promise<unknown>>, OldValue extends Promise<unknown> ? unknown : never, Name>
    : `${Name} is gone`
  : never;

type FunctionName = Exclude<keyof typeof Released, "Failure">;
type Breaks =
  | { [Name in FunctionName]: CallBreaks<(typeof Released)[Name], (typeof Today)[Name], Name> }[FunctionName]
  | InputBreaks<ConstructorParameters<typeof Released.Failure>, ConstructorParameters<typeof Today.Failure>, "new">
  | InputBreaks<Released.CallOptions, Today.CallOptions, "CallOptions">
  | InputBreaks<Released.Hit, Today.Hit, "Hit">
  | OutputBreaks<Released.Hit, Today.Hit, "Hit">
  | InputBreaks<Released.Result, Today.Result, "Result">
  | OutputBreaks<Released.Result, Today.Result, "Result">
  | OutputBreaks<Released.Intent, Today.Intent, "Intent">
  | OutputBreaks<Released.Failure, Today.Failure, "Failure">
  | OutputBreaks<Released.FailureInfo, Today.FailureInfo, "FailureInfo">
  | OutputBreaks<Released.FailureKind, Today.FailureKind, "FailureKind">;

declare const breaks: Exclude<Breaks, undefined>;
export const none: never = breaks;

// The comparison can fail.
export const lostField: OutputBreaks<{ a?: { b?: 1 } }, { a?: { c?: 1 } }, "x"> = "x.a.b";
export const nowOptional: OutputBreaks<{ a: 1 }, { a?: 1 }, "x"> = "x changed";
export const nowRequired: CallBreaks<(a: { b?: 1 }) => 1, (a: { b: 1 }) => 1, "f"> = "f";
export const nowAsync: CallBreaks<() => 1, () => Promise<1>, "f"> = "f";
