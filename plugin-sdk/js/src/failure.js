const KINDS = /** @type {const} */ ([
  "invalid",
  "not-found",
  "denied",
  "rejected",
  "conflict",
  "limit",
  "outcome-unknown",
  "failed",
]);

/** @typedef {(typeof KINDS)[number]} FailureKind */

/** Why a tool, a skill or a call gave no result. Its message is shown to people and models as it is. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {FailureKind} [kind]
   */
  constructor(message, kind = "failed") {
    if (!KINDS.includes(kind)) throw new TypeError(`${kind} is not a kind of failure. Use one of ${KINDS.join(", ")}.`);
    super(message);
    this.name = "Failure";
    /** @readonly */
    this.kind = kind;
  }
}
