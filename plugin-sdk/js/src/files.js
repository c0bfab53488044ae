// A tool's files. Every function is synchronous, and throws a `Failure`.
import { getDirectories } from "wasi:filesystem/preopens";
import { filesystemErrorCode } from "wasi:filesystem/types";
import { Failure } from "./failure.js";
import { bytesOf, payloadOf, readAll, using, writeAll } from "./wasi.js";

/**
 * @import { Descriptor } from "wasi:filesystem/types"
 * @import { FailureKind } from "./failure.js"
 * @typedef {"file" | "folder" | "link" | "other"} Kind
 */

const FOLLOW = { symlinkFollow: true };

/** @type {Record<string, Kind>} */
const KINDS = { "regular-file": "file", directory: "folder", "symbolic-link": "link" };

/** @type {[FailureKind, string]} */
const DENIED = ["denied", "only a tool has files, within its plugin's grants and its `files` option"];

/** @type {Record<string, [FailureKind, string]>} */
const REASONS = {
  "no-entry": ["not-found", "it doesn't exist, or is outside the plugin's reach"],
  access: DENIED,
  "not-permitted": DENIED,
  "read-only": DENIED,
  exist: ["conflict", "it already exists"],
  "not-empty": ["conflict", "the folder is not empty"],
  "is-directory": ["failed", "it is a folder"],
  "not-directory": ["failed", "a file is where a folder should be"],
  quota: ["limit", "the tool has written too much"],
  "file-too-large": ["limit", "it is too large"],
};

/** @type {Descriptor | undefined} */
let root;

/**
 * @template T
 * @param {string} verb
 * @param {string} path
 * @param {(root: Descriptor, path: string) => T} act
 */
function at(verb, path, act) {
  root ??= getDirectories()[0][0];
  try {
    return act(root, fromRoot(path));
  } catch (error) {
    const payload = payloadOf(error);
    const code = typeof payload === "string" ? payload : (filesystemErrorCode(payload.val) ?? "io");
    const [kind, reason] = REASONS[code] ?? ["failed", code];
    throw new Failure(`Can't ${verb} ${path}: ${reason}.`, kind);
  }
}

/** @type {(path: string) => string} */
const fromRoot = (path) => path.replace(/^\/+/, "") || ".";

/** @type {(path: string) => Uint8Array} */
export const readBytes = (path) =>
  at("read", path, (root, path) =>
    using(root.openAt(FOLLOW, path, {}, { read: true }), (file) => using(file.readViaStream(0n), readAll)),
  );

/**
 * Reads a file as UTF-8.
 * @param {string} path
 */
export const readText = (path) => new TextDecoder().decode(readBytes(path));

/**
 * Creates or replaces a file, in a folder that exists.
 * @param {string} path
 * @param {string | Uint8Array} content
 */
export function write(path, content) {
  const bytes = bytesOf(content);
  at("write", path, (root, path) =>
    using(root.openAt(FOLLOW, path, { create: true, truncate: true }, { write: true }), (file) => {
      using(file.writeViaStream(0n), (stream) => writeAll(stream, bytes));
      // Closing would save it too, but has no way to report a failure.
      file.sync();
    }),
  );
}

/**
 * A folder's entries, sorted by name.
 * @param {string} folder
 * @returns {{ name: string, path: string, kind: Kind }[]}
 */
export const list = (folder) =>
  at("list", folder, (root, path) =>
    using(root.openAt(FOLLOW, path, { directory: true }, { read: true }), (opened) =>
      using(opened.readDirectory(), (stream) => {
        const entries = [];
        for (let entry; (entry = stream.readDirectoryEntry());) {
          const { name, type } = entry;
          entries.push({ name, path: `${folder.replace(/\/+$/, "")}/${name}`, kind: KINDS[type] ?? "other" });
        }
        return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
      }),
    ),
  );

/** @param {string} path */
export function exists(path) {
  try {
    at("find", path, (root, path) => root.statAt(FOLLOW, path));
    return true;
  } catch (error) {
    if (error instanceof Failure && error.kind === "not-found") return false;
    throw error;
  }
}

/**
 * Makes a folder, and those above it that are missing.
 * @param {string} path
 */
export function makeFolder(path) {
  if (exists(path)) return;
  makeFolder(path.replace(/[^/]*\/*$/, ""));
  at("make", path, (root, path) => root.createDirectoryAt(path));
}

/** @type {(from: string, to: string) => void} */
export const rename = (from, to) => at("rename", from, (root, path) => root.renameAt(path, root, fromRoot(to)));

/**
 * Deletes a file or an empty folder.
 * @param {string} path
 */
export const remove = (path) =>
  at("delete", path, (root, path) =>
    root.statAt({}, path).type === "directory" ? root.removeDirectoryAt(path) : root.unlinkFileAt(path),
  );
