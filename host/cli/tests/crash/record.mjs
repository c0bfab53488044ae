// The test's own account of what it sent and what was acknowledged, and the violations that it has found.
import { partsOf } from "./plan.mjs";

/**
 * @typedef {import("./plan.mjs").Program} Program
 * @typedef {{ plan: Program, acknowledged: boolean }} Job What a thread was started for, or a later message to it.
 *
 * @typedef {object} Thread
 * @property {string} kind
 * @property {Job[]} jobs
 * @property {string} [id] Absent if its start was cut off, until it is found in the inbox.
 * @property {string} [reply] Once it was seen to be done.
 *
 * @typedef {object} Card
 * @property {string} id
 * @property {string} kind
 * @property {string} tag
 * @property {string} thread
 * @property {object} shown The call's arguments.
 * @property {number} due It is left open until there have been this many kills.
 * @property {Decision[]} decisions Another is made only if the card is still open, so the last one is what counts.
 *
 * @typedef {object} Decision
 * @property {{ decision: string, arguments?: object }} verdict
 * @property {string} text What the effect is to write.
 * @property {number} at Just before it was first sent, by the witness's clock.
 * @property {boolean} acknowledged
 */

export class Record {
  /** @type {Thread[]} */
  threads = [];
  /** By tag. @type {Map<string, import("./plan.mjs").Part>} */
  parts = new Map();
  /** By id. @type {Map<string, Card>} */
  cards = new Map();
  /** @type {{ moment: string, wasReady: boolean, inFlight: boolean, inEffect: boolean, at: number }[]} */
  kills = [];
  /** Threads, messages and decisions whose request got no answer. */
  cutOff = 0;
  /** @type {Set<string>} */
  violations = new Set();
  /** @type {Map<string, string>} */
  #told = new Map();
  /** @type {Map<string, Card[]>} */
  #cardsByTag = new Map();

  /**
   * @param {Thread} thread
   * @param {Program} plan
   */
  addJob(thread, plan) {
    const job = { plan, acknowledged: false };
    for (const part of partsOf(plan)) this.parts.set(part.tag, part);
    thread.jobs.push(job);
    return job;
  }

  /** @param {Card} card */
  addCard(card) {
    this.cards.set(card.id, card);
    this.#cardsByTag.set(card.tag, [...this.cardsOf(card.tag), card]);
    return card;
  }

  /**
   * In the order in which they were first seen.
   * @param {string} tag
   */
  cardsOf(tag) {
    return this.#cardsByTag.get(tag) ?? [];
  }

  /**
   * A result is on disk before it is used, so no later request may tell it differently.
   * @param {string} tag
   * @param {string} result
   */
  modelWasTold(tag, result) {
    const first = this.#told.get(tag) ?? result;
    this.#told.set(tag, first);
    if (first !== result) this.violations.add(`${tag}: the model was told "${first}", and later "${result}"`);
  }

  toJSON() {
    return { threads: this.threads, cards: [...this.cards.values()], kills: this.kills };
  }
}
