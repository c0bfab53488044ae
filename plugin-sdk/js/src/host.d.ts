// The part of the host's interfaces that the SDK uses. The build adds each name's version.

type WitResult<T, E> = { tag: "ok"; val: T } | { tag: "err"; val: E };

declare module "calzone:plugin/calls" {
  export type File = { name: string; mediaType: string; bytes: Uint8Array };
  export type Output = { json: string; files: File[] };
  type Failure = { kind: import("./failure.js").FailureKind; message: string };
  export function start(tool: string, input: string): number;
  export function next(): { call: number; outcome: WitResult<Output, Failure> } | undefined;
  export function getSetting(): { tools: string[]; timeZone: string; locale: string };
}

declare module "wasi:io/streams" {
  export interface InputStream {
    blockingRead(most: bigint): Uint8Array;
  }
  export interface OutputStream {
    blockingWriteAndFlush(bytes: Uint8Array): void;
  }
}

declare module "wasi:filesystem/types" {
  import { InputStream, OutputStream } from "wasi:io/streams";
  type Flags = Record<string, boolean>;
  export interface Descriptor {
    openAt(pathFlags: Flags, path: string, openFlags: Flags, access: Flags): Descriptor;
    statAt(pathFlags: Flags, path: string): { type: string };
    createDirectoryAt(path: string): void;
    removeDirectoryAt(path: string): void;
    unlinkFileAt(path: string): void;
    renameAt(from: string, base: Descriptor, to: string): void;
    readViaStream(offset: bigint): InputStream;
    writeViaStream(offset: bigint): OutputStream;
    readDirectory(): { readDirectoryEntry(): { name: string; type: string } | undefined };
    sync(): void;
  }
  export function filesystemErrorCode(error: object): string | undefined;
}

declare module "wasi:filesystem/preopens" {
  export function getDirectories(): [import("wasi:filesystem/types").Descriptor, string][];
}

declare module "wasi:http/types" {
  import { InputStream, OutputStream } from "wasi:io/streams";
  export type ErrorCode = { tag: string; val?: unknown };
  export class Fields {
    append(name: string, value: Uint8Array): void;
    entries(): [string, Uint8Array][];
  }
  export class OutgoingBody {
    static finish(body: OutgoingBody, trailers: undefined): void;
    write(): OutputStream;
  }
  export class OutgoingRequest {
    constructor(headers: Fields);
    setMethod(method: { tag: string; val?: string }): void;
    setScheme(scheme: { tag: "HTTP" | "HTTPS" }): void;
    setAuthority(authority: string): void;
    setPathWithQuery(target: string): void;
    body(): OutgoingBody;
  }
  export interface IncomingResponse {
    status(): number;
    headers(): Fields;
    consume(): { stream(): InputStream };
  }
  export function httpErrorCode(error: object): ErrorCode | undefined;
}

declare module "wasi:http/outgoing-handler" {
  import { ErrorCode, IncomingResponse, OutgoingRequest } from "wasi:http/types";
  interface FutureResponse {
    subscribe(): { block(): void };
    /** As it is when first called after `block`. */
    get(): { val: WitResult<IncomingResponse, ErrorCode> };
  }
  export function handle(request: OutgoingRequest, options: undefined): FutureResponse;
}
