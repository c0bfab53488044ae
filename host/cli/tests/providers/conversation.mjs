// A request as every provider's `read` gives it: {system: [text], messages, tools: [name], thinking, caching}.
// A message is {role: "user" | "assistant", parts}, and a part has a `kind`:
//   text {text}    image    document    thought {text, token}    call {id, name, args}    result {id, parts}
import { need } from "./rules.mjs";

export const only = (kind, parts) => parts.filter((part) => part.kind === kind);
export const textIn = (parts) =>
  only("text", parts)
    .map((part) => part.text)
    .join("\n");

/** Every part, with those inside results. */
export const partsIn = (messages) => messages.flatMap((m) => m.parts).flatMap((part) => [part, ...(part.parts ?? [])]);

export function seenIn({ system, messages, tools, thinking, caching }) {
  const parts = partsIn(messages);
  return {
    system: system.join("\n"),
    user: messages.flatMap((m) => (m.role === "user" ? only("text", m.parts) : [])).map((part) => part.text),
    results: only("result", parts).map((result) => textIn(result.parts)),
    images: only("image", parts).length,
    documents: only("document", parts).length,
    tools,
    reasoning: parts.map((part) => part.token).filter((token) => token?.includes("sealed")),
    thinking: Boolean(thinking),
    caching: Boolean(caching),
  };
}

/** Joins neighbours of one role. `at` is the index of the first. */
export function joined(messages) {
  const out = [];
  messages.forEach(({ role, parts }, at) => {
    if (out.at(-1)?.role === role) out.at(-1).parts.push(...parts);
    else out.push({ role, parts: [...parts], at });
  });
  return out;
}

export function newestResults({ messages }) {
  const batches = joined(messages).map((message) => only("result", message.parts));
  return (batches.findLast((batch) => batch.length) ?? []).map((result) => textIn(result.parts));
}

/** The assistant's messages since the user last spoke: the tool loop that is under way. */
export function toolLoop(messages) {
  const all = joined(messages);
  const start = all.findLastIndex((m) => m.role === "user" && !only("result", m.parts).length);
  return all.slice(start + 1).filter((m) => m.role === "assistant");
}

/** Each call has one result, and the results come before anything else that follows the calls. */
export function checkPairs(messages, { unanswered, orphan }) {
  const open = new Set();
  const settled = (at) => need(!open.size, unanswered(at, [...open].join(", ")));
  for (const { role, parts, at } of joined(messages)) {
    for (const { kind, id } of parts) {
      if (kind === "result") need(role === "user" && open.delete(id), orphan(at, id));
      else if (role === "user") settled(at);
      else if (kind === "call") open.add(id);
    }
    if (role === "user") settled(at);
  }
  settled(messages.length);
}
