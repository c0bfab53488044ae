// What the server has answered, so that it can tell whether reasoning comes back as it was issued.
import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";

const answers = [];

export const fresh = (prefix) => prefix + randomBytes(12).toString("hex");

/** Gives the turn's calls their ids and its reasoning a token, and remembers both. */
export function issue(model, turn, callPrefix) {
  const calls = turn.calls.map(([name, args]) => ({ id: fresh(callPrefix), name, args }));
  const answer = { model, calls, think: turn.think, token: turn.think === undefined ? undefined : fresh("sealed-") };
  answers.push(answer);
  return answer;
}

export const sealedBy = (model, token) => answers.find((a) => token && a.token === token && a.model === model);

/** The answers that these calls may be from. A client may use its own ids, so equal calls count if no id is known. */
export function originsOf(model, calls) {
  const own = answers.filter((answer) => answer.model === model && answer.calls.length);
  const byId = own.filter((answer) => answer.calls.some(({ id }) => calls.some((call) => call.id === id)));
  const gist = (list) => list.map(({ name, args }) => [name, args]);
  return byId.length ? byId : own.filter((answer) => isDeepStrictEqual(gist(answer.calls), gist(calls)));
}

/** Up to three pieces, none of which splits a character. */
export function fragments(text = "") {
  const characters = [...text];
  const size = Math.ceil(characters.length / 3);
  return [0, 1, 2].map((i) => characters.slice(i * size, (i + 1) * size).join("")).filter(Boolean);
}

export const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
export const event = (type, rest) => `event: ${type}\n${data({ type, ...rest })}`;
