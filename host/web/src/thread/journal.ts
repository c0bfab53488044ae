/** The journal folds a thread's entries into transcripts: one for the thread, and one for each program in it. */

import type {
  Answer,
  Approval,
  Attachment,
  CallId,
  Change,
  Decision,
  End,
  Error,
  Outcome,
  Payload,
  Recorded,
  Seq,
  Todo,
} from "../api/schema";
import { noteChange, type Artifact } from "./artifacts";

export interface Call {
  id: CallId;
  seq: Seq;
  tool: string;
  parent: Call | undefined;
  /** If the user edited the arguments, these are the edited ones. */
  arguments: Payload;
  /** This is when the call was made or last decided, so that time spent waiting in Action doesn't count. */
  startedAt: string;
  approvals: { approval: Approval; decision?: Decision }[];
  /** This counts the open approvals of the call and of the calls below it. */
  waits: number;
  /** These are the entries of the changes that the call made one by one. */
  changes?: Set<Seq>;
  sleepsUntil?: string;
  intent?: { seq: Seq; change: Change };
  result?: { outcome: Outcome; log: string; at: string; seq: Seq };
  /** Only a script, a skill or a specialist has steps of its own. */
  steps?: Step[];
  /** This is the skill's id, if the call ran a specialist. */
  specialist?: string;
  /** This is the plan that the call wrote. */
  plan?: Todo[];
  /** This is the latest progress report or command output, of this call or of one below it that still runs. */
  progress?: { of: CallId; text: string } | undefined;
}

/** A message is typed by the user, or is the prompt of an automation, or a reminder that came due. */
export type Sender = "user" | "automation" | "reminder";

export type Step = { seq: Seq; at: string } & (
  | { kind: "message"; text: string; attachments: Attachment[]; sender: Sender; skill?: string }
  | { kind: "answer"; text: string; reasoning: string; model: string; isFinal: boolean; isNested: boolean }
  | { kind: "unfinished"; text: string }
  | { kind: "fork"; from: string; title: string }
  | { kind: "call"; call: Call }
  | { kind: "notice"; text: string }
  | { kind: "skill"; skill: string }
  | { kind: "trigger"; entry: Recorded & { type: "triggered" } }
  | { kind: "summary"; text: string; turns: number }
  | { kind: "outage"; error: Error; count: number }
  | { kind: "ending"; end: End; files: Artifact[] }
);

function answerStep({ seq, at }: Recorded, { parts, model }: Answer, isNested: boolean): Step & { kind: "answer" } {
  const words = (type: string): string => parts.map((it) => (it.type === type && "text" in it ? it.text : "")).join("");
  const isFinal = parts.every((it) => it.type !== "call");
  return { kind: "answer", seq, at, text: words("text"), reasoning: words("reasoning"), model, isFinal, isNested };
}

const AFTER_OPENING: Recorded["type"][] = ["message", "attached", "run_ended"];
const AFTER_OUTAGE: Recorded["type"][] = ["model_chosen", "answer", "specialist_answer", "outage", "run_ended"];

export const RELEASED = "You raised the limit, so the run went on.";
const QUIET_WORDS = "Nothing to report.";

export class Journal {
  readonly steps: Step[] = [];
  /** The agent takes these messages in at its next step. */
  readonly queued: Step[] = [];
  readonly calls = new Map<CallId, Call>();
  /** These are the files that the current run has made so far, keyed by their location. */
  files = new Map<string, Artifact>();
  /** These are the files of the last run that made any. They head the thread, in place of following its answer. */
  readonly result: Artifact[] = [];
  /** These are the files of each run that has ended, with the entry that ended it. */
  readonly #made: { seq: Seq; files: Artifact[] }[] = [];
  answers = 0;
  wasDenied = false;
  isRunning = false;
  /** This error says why the run waits for a model. */
  noModel: Error | null | undefined;
  /** The last outage is held here until the run goes on, and then it becomes a step. */
  outage: (Recorded & { type: "outage" }) | undefined;

  readonly #asked = new Map<string, Call>();
  /** These approvals ask whether a run goes on after a restore from a backup. */
  readonly #restored = new Set<string>();
  /** This maps each entry to the step that shows it, and to the program whose transcript has that step. */
  readonly #shownBy = new Map<Seq, { seq: Seq; program: Call | undefined }>();
  /** These entries hold a change. An undo names a change by its index here. */
  readonly #changes: Seq[] = [];
  readonly #undone = new Set<Seq | undefined>();
  /** An undo has one notice. It gives no count, since an entry is one change and a file may have had several. */
  #undoNotice: Step | undefined;
  #model: string | null = null;
  /** This is the sender of the next message. */
  #sender: Sender = "user";
  #messagesPlaced = 0;
  #openAtTop = 0;
  /** This is the index of the last ending if that run never had a model. The next run removes that ending. */
  #unstarted: number | undefined;

  constructor(entries: Recorded[]) {
    for (const entry of entries) this.#take(entry);
    const endings = this.steps.filter((step) => step.kind === "ending");
    for (const step of endings) step.files = step.files.filter(({ seq }) => !this.#undone.has(seq));
    this.#made = endings.map(({ seq, files }) => ({ seq, files }));
    const last = endings.findLast(({ files }) => files.length > 0);
    if (last) [this.result, last.files] = [last.files, []];
  }

  /** Returns the files that the thread had made by the end of the run that holds this entry, oldest first. */
  madeBy(seq: Seq): Artifact[] {
    const last = this.#made.findIndex((run) => run.seq >= seq);
    const runs = last < 0 ? [...this.#made, { files: [...this.files.values()] }] : this.#made.slice(0, last + 1);
    return runs.flatMap(({ files }) => files);
  }

  get hasChanges(): boolean {
    return this.#changes.length > 0;
  }

  find(seq: Seq | undefined): { seq: Seq; program: Call | undefined } | undefined {
    return seq === undefined ? undefined : this.#shownBy.get(seq);
  }

  #take(entry: Recorded): void {
    const { seq, at } = entry;
    const parent = this.calls.get(
      (entry.type === "specialist_answer" || entry.type === "summary" ? entry.call : entry.parent) ?? -1,
    );
    const add = (step: Step): void => {
      (parent ? (parent.steps ??= []) : this.steps).push(step);
      this.#shownBy.set(seq, { seq, program: parent });
    };
    if ((entry.type === "intent" || entry.type === "change") && entry.change) this.#changes.push(seq);
    if (AFTER_OUTAGE.includes(entry.type)) this.#endOutage();
    const sender = this.#sender;
    if (AFTER_OPENING.includes(entry.type)) this.#sender = "user";
    switch (entry.type) {
      case "triggered":
        add({ kind: "trigger", seq, at, entry });
        this.#sender = "automation";
        return;
      case "reminded":
        this.#sender = "reminder";
        return;
      case "forked":
        this.#placeQueued();
        add({ kind: "fork", seq, at, from: entry.from, title: entry.title });
        return;
      case "unfinished":
        add({ kind: "unfinished", seq, at, text: entry.text });
        return;
      case "quiet":
        if (!this.#markQuiet()) add({ kind: "notice", seq, at, text: QUIET_WORDS });
        return;
      case "message":
        this.queued.push({
          kind: "message",
          seq,
          at,
          text: entry.text,
          attachments: entry.attachments ?? [],
          sender,
        });
        this.#shownBy.set(seq, { seq, program: undefined });
        if (!this.isRunning) this.#placeQueued();
        return;
      case "skill_loaded": {
        // A message that names a skill may still be queued, so it takes the line along.
        const message = entry.instructions == null ? undefined : (this.queued.at(-1) ?? this.steps.at(-1));
        if (message?.kind === "message") message.skill = entry.skill;
        else this.steps.push({ kind: "skill", seq, at, skill: entry.skill });
        return;
      }
      case "attached":
        add({ kind: "message", seq, at, text: "", attachments: entry.attachments, sender });
        return;
      case "model_chosen":
        // A thread may begin with its own model, and Try now chooses the same one again.
        if (this.steps.some(({ kind }) => kind !== "trigger") && (entry.model ?? null) !== this.#model)
          add({ kind: "notice", seq, at, text: `You switched to ${entry.model ?? "the default model"}.` });
        this.#model = entry.model ?? null;
        return;
      case "summary":
        add({ kind: "summary", seq, at, text: entry.text, turns: entry.turns });
        return;
      case "outage":
        this.outage = entry;
        return;
      case "run_started":
        if (this.#unstarted !== undefined) this.steps.splice(this.#unstarted, 1);
        this.isRunning = true;
        return;
      case "answer":
      case "specialist_answer": {
        const step = answerStep(entry, entry.answer, parent !== undefined);
        if (!parent && entry.type === "answer") this.#placeQueued(entry.heard - this.#messagesPlaced);
        if (step.text.trim() || step.reasoning.trim()) add(step);
        if (!parent) this.answers++;
        if (!parent && step.isFinal) this.#placeQueued();
        return;
      }
      case "call": {
        const { call: id, tool } = entry;
        const call: Call = {
          id,
          seq,
          tool,
          parent,
          arguments: entry.arguments,
          startedAt: at,
          approvals: [],
          waits: 0,
        };
        this.calls.set(id, call);
        if (!parent) this.#openAtTop++;
        add({ kind: "call", seq, at, call });
        return;
      }
      case "notice":
        add({ kind: "notice", seq, at, text: entry.text });
        return;
      case "reached":
        this.wasDenied ||= entry.denied;
        return;
      case "undone":
        this.#undone.add(this.#changes[entry.change]);
        if (this.#undoNotice && this.#undoNotice === this.steps.at(-1)) return;
        this.#undoNotice = { kind: "notice", seq, at, text: "You undid changes that this thread had made." };
        add(this.#undoNotice);
        return;
      case "approval":
        if ("restored" in entry.approval) this.#restored.add(entry.approval.id);
        this.#update(entry);
        return;
      case "decision":
        // This approval has no call, and so no card that could show the decision.
        if (this.#restored.has(entry.approval)) {
          const choice = entry.decision.kind === "approve" ? " You let the run go on." : "";
          add({ kind: "notice", seq, at, text: `Calzone was restored from a backup that ends here.${choice}` });
        }
        if (entry.decision.released && !this.#asked.has(entry.approval))
          add({ kind: "notice", seq, at, text: RELEASED });
        if (entry.decision.expired && !this.#asked.has(entry.approval))
          add({ kind: "notice", seq, at, text: "The request to go on expired before you decided." });
        this.#update(entry);
        return;
      case "parked":
        this.noModel = entry.no_model;
        return;
      case "resumed":
        this.noModel = undefined;
        return;
      case "run_ended":
        this.#placeQueued();
        this.#unstarted = this.noModel ? this.steps.length : undefined;
        add({ kind: "ending", seq, at, end: entry.end, files: [...this.files.values()] });
        [this.isRunning, this.noModel, this.files] = [false, undefined, new Map<string, Artifact>()];
        return;
      default:
        this.#update(entry);
    }
  }

  /** Replaces the last run's reply, which is only a marker, with plain words. Returns whether it had a reply. */
  #markQuiet(): boolean {
    const [answer, ending] = [this.steps.at(-2), this.steps.at(-1)];
    if (ending?.kind === "ending" && ending.end.status === "done" && ending.end.reply)
      ending.end = { ...ending.end, reply: QUIET_WORDS };
    else if (answer?.kind === "answer") answer.text = QUIET_WORDS;
    else return false;
    return true;
  }

  /** Turns the pending outage into a step. Outages with nothing between them share one step. */
  #endOutage(): void {
    if (!this.outage) return;
    const { seq, at, error } = this.outage;
    const last = this.steps.at(-1);
    if (last?.kind === "outage") Object.assign(last, { error, count: last.count + 1 });
    else this.steps.push({ kind: "outage", seq, at, error, count: 1 });
    this.outage = undefined;
  }

  /** Moves queued messages into the transcript, at the place where the agent takes them in. */
  #placeQueued(count = Infinity): void {
    const heard = this.queued.splice(0, count);
    this.steps.push(...heard);
    this.#messagesPlaced += heard.length;
  }

  #callOf(entry: Recorded): Call | undefined {
    if (entry.type === "decision") return this.#asked.get(entry.approval);
    if (entry.type === "approval") return this.calls.get(entry.approval.call ?? -1);
    return "call" in entry ? this.calls.get(entry.call ?? -1) : undefined;
  }

  #update(entry: Recorded): void {
    const call = this.#callOf(entry);
    if (!call) return;
    this.#shownBy.set(entry.seq, { seq: call.seq, program: call.parent });
    const line: Call[] = [];
    for (let it: Call | undefined = call; it; it = it.parent) line.push(it);
    const wait = (by: number): void => {
      for (const it of line) it.waits += by;
    };
    switch (entry.type) {
      case "approval":
        // A revised card replaces the old one.
        if (entry.approval.kind === "call" && entry.approval.revision) {
          for (const it of call.approvals) if (it.approval.id === entry.approval.id) it.approval = entry.approval;
          call.arguments = entry.approval.arguments;
          return;
        }
        this.#asked.set(entry.approval.id, call);
        call.approvals.push({ approval: entry.approval });
        wait(1);
        return;
      case "decision": {
        const asked = call.approvals.find(({ approval }) => approval.id === entry.approval);
        if (asked) asked.decision = entry.decision;
        [call.arguments, call.startedAt] = [entry.decision.arguments ?? call.arguments, entry.at];
        wait(-1);
        return;
      }
      case "program":
        call.steps ??= [];
        return;
      case "specialist":
        call.specialist = entry.skill;
        call.steps ??= [];
        return;
      case "plan":
        call.plan = entry.todos;
        return;
      case "progress":
        for (const it of line) it.progress = { of: call.id, text: entry.text };
        return;
      case "timer":
        call.sleepsUntil = entry.until;
        return;
      case "intent":
        if (entry.change) call.intent = { seq: entry.seq, change: entry.change };
        return;
      case "change":
        (call.changes ??= new Set()).add(entry.seq);
        noteChange(this.files, entry.seq, entry.change);
        return;
      case "rolled_back":
        for (const seq of call.changes ?? []) this.#undone.add(seq);
        for (const [host, { seq }] of this.files)
          if (seq !== undefined && call.changes?.has(seq)) this.files.delete(host);
        return;
      case "result": {
        const { outcome, log = "", at, seq } = entry;
        call.result = { outcome, log, at, seq };
        wait(-call.waits);
        for (const it of line) if (it.progress?.of === call.id) it.progress = undefined;
        if ("ok" in outcome && call.intent) noteChange(this.files, call.intent.seq, call.intent.change);
        // A picture that the run only looked at is not one of its files.
        const made = "ok" in outcome && call.tool !== "read_file" ? outcome.ok.files : undefined;
        for (const { blob, name, size } of made ?? [])
          this.files.set(`${blob} ${name}`, { seq, blob, path: name, size });
        if (!call.parent && --this.#openAtTop === 0) this.#placeQueued();
      }
    }
  }
}
