// Once every run has ended: holds the witness's log, the folders, the replies and the journals against the record.
import { promptFor } from "./calls.mjs";
import { judge } from "./effects.mjs";
import { pathOf } from "./folders.mjs";
import { WITNESSED, effectsOf } from "./plan.mjs";
import { RECEIPT } from "./witness.mjs";

/**
 * @typedef {import("./record.mjs").Record} Record
 * @typedef {import("./server.mjs").Server} Server
 * @typedef {import("./effects.mjs").Outcome} Outcome
 * @typedef {import("./witness.mjs").Sighting} Sighting
 */

/**
 * It needs no server, so it can be done after any failure.
 * @param {Record} record
 * @param {Sighting[]} sightings
 * @param {import("./folders.mjs").Folders} folders
 * @param {boolean} isSettled Every run has ended. Until then, what is missing may yet come.
 * @returns {{ witnessed: number, inFolders: number }} How often effects ran.
 */
export function auditEffects(record, sightings, folders, isSettled) {
  const flag = (/** @type {string} */ tag, /** @type {string} */ what) => record.violations.add(`${tag}: ${what}`);
  const outcomes = isSettled ? outcomesOf(record, flag) : new Map();
  /** @type {Map<string, Sighting[]>} */
  const unclaimed = new Map();
  for (const it of sightings) unclaimed.set(it.tag, [...(unclaimed.get(it.tag) ?? []), it]);
  const strays = new Set(folders.paths());
  let inFolders = 0;

  for (const { plan } of record.threads.flatMap((it) => it.jobs)) {
    for (const effect of effectsOf(plan)) {
      const { kind, tag } = effect;
      const isWitnessed = WITNESSED.includes(kind);
      const { runs, isWhole } = isWitnessed
        ? { runs: unclaimed.get(tag) ?? [], isWhole: true }
        : folders.inspect(effect);
      if (isWitnessed) unclaimed.delete(tag);
      else inFolders += runs.length;
      strays.delete(pathOf(effect));
      if (!isWhole) flag(tag, "its file is missing or damaged");
      if (isSettled && runs.length && !outcomes.has(tag)) flag(tag, "it ran, but no reply tells of it");
      for (const fault of judge(effect, runs, record.cardsOf(tag), outcomes.get(tag))) flag(`${tag} (${kind})`, fault);
    }
  }
  for (const tag of unclaimed.keys()) flag(tag, "the witness saw it, but it was never planned");
  if (isSettled) {
    for (const path of strays) flag(path, "this file was left behind");
    const kept = new Set(JSON.stringify([...outcomes.values()]).match(RECEIPT));
    for (const { tag, seen } of sightings) {
      const lost = seen?.match(RECEIPT)?.filter((it) => !kept.has(it));
      if (lost?.length) flag(tag, `its script had ${lost}, and later no longer`);
    }
  }
  return { witnessed: sightings.length, inFolders };
}

/**
 * What each call's program was told, by tag, as the replies report it.
 * @param {Record} record
 * @param {(tag: string, what: string) => void} flag
 */
function outcomesOf(record, flag) {
  /** @type {Map<string, Outcome>} */
  const outcomes = new Map();
  /** @type {(program: import("./plan.mjs").Program, report: any) => void} */
  const read = (program, report) => {
    const steps = stepsIn(program.tag, report);
    program.steps.forEach((step, number) =>
      step.forEach((part, index) => {
        const outcome = steps?.[number]?.ok?.[index];
        const isEffect = !("steps" in part) && part.kind !== "sleep";
        if (!outcome) flag(part.tag, `${program.tag} has no outcome for it`);
        else if (isEffect) outcomes.set(part.tag, outcome);
        else if (!("ok" in outcome)) flag(part.tag, `this ${part.kind} failed: ${outcome.error}`);
        else if ("steps" in part) read(part, outcome.ok);
      }),
    );
  };
  for (const { jobs, reply } of record.threads) {
    for (const { plan, acknowledged } of jobs) {
      if (stepsIn(plan.tag, reply)) read(plan, reply);
      else if (acknowledged) flag(plan.tag, `it was acknowledged, but its thread's reply is ${reply}`);
    }
  }
  return outcomes;
}

/**
 * A model reports by tag, since it may have several jobs. Any report may have been turned into text on its way.
 * @param {string} tag
 * @param {any} report
 * @returns {{ ok?: Outcome[] }[] | undefined}
 */
function stepsIn(tag, report) {
  try {
    const value = typeof report === "string" ? JSON.parse(report) : report;
    return Array.isArray(value) ? value : value?.[tag];
  } catch {
    return undefined;
  }
}

/**
 * All that was acknowledged or seen, however many kills ago, must still be there.
 * @param {Record} record
 * @param {Server} server
 * @param {import("node:events").EventEmitter} events
 */
export async function auditStore(record, server, events) {
  const flag = (/** @type {string} */ what) => record.violations.add(what);
  const listed = new Set((await server.threads("all")).map((it) => it.id));
  /** @type {Map<string, string[]>} */
  const decided = new Map();
  for (const { id, jobs, reply } of record.threads) {
    if (!id) continue;
    const { tag } = jobs[0].plan;
    if (!listed.has(id)) {
      flag(`${tag}: its thread ${id} is gone`);
      continue;
    }
    const [thread, entries] = await Promise.all([server.get(`/api/threads/${id}`), server.entries(id)]);
    if (thread.status !== "done" || thread.reply !== reply) flag(`${tag}: its thread is not as it was when it ended`);
    for (const { plan, acknowledged } of jobs.filter((it) => it.plan.kind === "agent")) {
      const times = entries.filter((it) => it.type === "message" && it.text === promptFor(plan)).length;
      const isDue = acknowledged || Boolean(stepsIn(plan.tag, reply));
      if (times !== Number(isDue)) flag(`${plan.tag}: its message is in the journal ${times} times`);
    }
    for (const { approval, decision } of entries.filter((it) => it.type === "decision")) {
      decided.set(approval, [...(decided.get(approval) ?? []), decision.kind]);
      if (!record.cards.has(approval)) flag(`${tag}: the card ${approval} was decided, but never shown`);
    }
    events.emit("ended");
  }
  for (const { id, tag, decisions } of record.cards.values()) {
    const [sent, stored] = [decisions.at(-1)?.verdict.decision, decided.get(id)?.join()];
    if (!stored || sent !== stored)
      flag(`${tag}: the card ${id} was decided with ${sent}, and the journal has ${stored}`);
  }

  /** @type {{ checks: { subject: string, finding: string, text: string }[] }} */
  const { checks } = await server.get("/api/doctor");
  const database = checks.find((it) => it.subject === "Database");
  if (database?.finding !== "ok") flag(`The doctor says of the database: ${database?.text}`);
}
