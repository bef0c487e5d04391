// The API's types, as `Api.View`, `Api.Event` and so on. `npm run types` generates openapi.d.ts.

import type { Event, paths } from "./openapi.js";

export * from "./openapi.js";
export as namespace Api;

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;
export type DataOf<Type extends Event["type"]> = EventOf<Type>["data"];

export interface Page<Entry> {
  results: Entry[];
  next: string | null;
}

type Segments<Text> = Text extends `${infer First}/${infer Rest}`
  ? [First, ...Segments<Rest>]
  : [Text];
type Wildcards<Parts> = {
  [At in keyof Parts]: Parts[At] extends `{${string}}` ? string : Parts[At];
};
type WithoutQuery<P> = P extends `${infer Bare}?${string}` ? Bare : P;

/** What the document says about a request to a path such as `/matches/${id}?seat=1`. */
type Operation<M extends Method, P extends string> = {
  [Route in keyof paths]: Segments<`/api/v1${WithoutQuery<P>}`> extends Wildcards<Segments<Route>>
    ? Extract<paths[Route][Lowercase<M>], { responses: object }>
    : never;
}[keyof paths];

type Json<Message> = Message extends { content: { "application/json": infer Body } } ? Body : never;
type Success<Op> = Op extends { responses: infer By }
  ? Json<By[keyof By & (200 | 201 | 202)]>
  : never;
type Sent<Op> = Op extends { requestBody?: infer Message } ? Json<Message> : never;

/** `P`, if the API has it. A path that is only known at run time passes, with an unknown answer. */
export type Path<M extends Method, P extends string> = string extends P
  ? P
  : [Operation<M, P>] extends [never]
    ? "a path that the API has"
    : P;

export type Body<M extends Method, P extends string> = [Sent<Operation<M, P>>] extends [never]
  ? Record<string, never>
  : Sent<Operation<M, P>>;

export type Answer<M extends Method, P extends string> = string extends P
  ? unknown
  : Success<Operation<M, P>>;

/** A function that sends a request. Its method and path decide the types of its body and answer. */
export type Send = <M extends Method, P extends string>(
  method: M,
  path: Path<M, P>,
  body?: Body<M, P>,
  options?: { retry?: boolean },
) => Promise<Answer<M, P>>;

export type Get = <P extends string>(path: Path<"GET", P>) => Promise<Answer<"GET", P>>;
