// Seeded choices. Each has a name, so it doesn't depend on how many others timing has let come before it.
import { createHash } from "node:crypto";

export class Chance {
  #name;
  #draws = 0;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  /** @param {string} name */
  of(name) {
    return new Chance(`${this.#name}/${name}`);
  }

  /** From 0 to below 1. */
  fraction() {
    return createHash("sha256").update(`${this.#name}#${this.#draws++}`).digest().readUInt32BE() / 2 ** 32;
  }

  /**
   * Both ends included.
   * @param {number} least
   * @param {number} most
   */
  between(least, most) {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  /** @param {number} times */
  oneIn(times) {
    return this.between(1, times) === 1;
  }

  /**
   * @template T
   * @param {readonly T[]} items
   */
  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /**
   * @template T
   * @param {readonly T[]} items
   */
  shuffled(items) {
    const left = [...items];
    return items.map(() => left.splice(this.between(0, left.length - 1), 1)[0]);
  }
}
