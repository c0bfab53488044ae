/** This module follows the answer that the model is writing. If a piece is missed, it fetches the whole text. */

import { useEffect, useState } from "react";
import { api, body, byId } from "../api/client";
import type { Delta, Partial } from "../api/schema";
import { useNews } from "../live/news";
import { paced } from "../live/pace";

const utf8 = new TextEncoder();

class Draft {
  #partial: Partial = { answer: -1, text: "", reasoning: "" };
  #bytes = { text: 0, reasoning: 0 };
  /** These pieces arrived while the whole text was being fetched. */
  #early: Delta[] | undefined;
  readonly #show: () => void;
  readonly fetch: () => void;

  constructor(thread: string, show: (partial: Partial) => void) {
    this.#show = paced(() => show(this.#partial), 50);
    this.fetch = paced(async () => {
      const early: Delta[] = (this.#early = []);
      const whole = await body(api.GET("/api/threads/{id}/partial", byId(thread))).finally(
        () => (this.#early = undefined),
      );
      this.#begin(whole);
      for (const delta of early) this.#append(delta);
    }, 200);
  }

  take(delta: Delta): void {
    if (this.#early) {
      this.#early.push(delta);
      return;
    }
    if (delta.answer > this.#partial.answer) this.#begin({ answer: delta.answer, text: "", reasoning: "" });
    if (!this.#append(delta)) this.fetch();
  }

  #begin(partial: Partial): void {
    this.#partial = partial;
    this.#bytes = { text: utf8.encode(partial.text).length, reasoning: utf8.encode(partial.reasoning).length };
    this.#show();
  }

  /** Appends a piece if it is the very next one, and returns whether it was. */
  #append({ answer, offset, reasoning, text }: Delta): boolean {
    const part = reasoning ? "reasoning" : "text";
    if (answer !== this.#partial.answer || offset !== this.#bytes[part]) return false;
    this.#partial = { ...this.#partial, [part]: this.#partial[part] + text };
    this.#bytes[part] += utf8.encode(text).length;
    this.#show();
    return true;
  }
}

/** Returns the answer that is being written, if it is the one after the thread's first `answers`. */
export function usePartial(thread: string, answers: number): Partial | undefined {
  const [partial, setPartial] = useState<Partial>();
  const [draft] = useState(() => new Draft(thread, setPartial));
  useEffect(() => draft.fetch(), [draft]);
  useNews((news) => {
    if (news.kind === "delta" && news.delta.thread === thread) draft.take(news.delta);
    // A notice or an outage follows an attempt that was thrown away.
    const isOver =
      news.kind === "entry" && news.entry.thread === thread && ["notice", "outage"].includes(news.entry.type);
    if (news.kind === "up" || isOver) draft.fetch();
  });
  return partial?.answer === answers ? partial : undefined;
}
