// The Chat Completions format, which OpenAI and OpenRouter share.
// Sources: openai 6.49.0 (completions.d.ts); @openrouter/sdk 1.3.19 (the chat and reasoning-detail models).
import { fragments } from "./answers.mjs";
import { checkDataUrl, IMAGE } from "./media.mjs";
import { NAME, WORDS } from "./openai.mjs";
import { need, shapes } from "./rules.mjs";

export const blocksOf = (content) =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

const KINDS = { image_url: "image", file: "document" };
const partsOf = (content) => blocksOf(content).map(({ type, text }) => ({ kind: KINDS[type] ?? type, text }));
const instructs = ({ role }) => role === "system" || role === "developer";

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function messageOf(message, thoughtsOf) {
  const { role, content, tool_calls, tool_call_id } = message;
  if (role === "tool") return { role: "user", parts: [{ kind: "result", id: tool_call_id, parts: partsOf(content) }] };
  if (instructs(message)) return { role: "user", parts: [{ kind: "instruction" }] };
  const calls = (tool_calls ?? []).map(({ id, function: f }) => ({
    kind: "call",
    id,
    name: f.name,
    args: parsed(f.arguments),
  }));
  return { role, parts: [...thoughtsOf(message), ...partsOf(content), ...calls] };
}

export const readMessages = (body, thoughtsOf = () => []) => ({
  system: body.messages
    .filter(instructs)
    .flatMap((m) => blocksOf(m.content))
    .map((block) => block.text),
  messages: body.messages.map((message) => messageOf(message, thoughtsOf)),
  tools: (body.tools ?? []).map((tool) => tool.function.name),
});

const { fit, tagged, textOr, filled } = shapes({ ...WORDS, unknown: undefined });

/** Unknown fields pass inside a message or a tool. */
export function checkMessages(body, { mediaInResults, imageLimits, maxId = Infinity }) {
  const text = { "text!": "string" };
  const url = (value, path) => /^https?:/.test(value) || checkDataUrl(value, IMAGE, path, imageLimits);
  const file_data = (value, path) => /^https?:/.test(value) || checkDataUrl(value, /^application\/pdf$/, path);
  const file = (value, path) => value.file_id || fit(value, { "file_data!": file_data, "filename!": "string" }, path);
  const media = { text, image_url: { "image_url!": { "url!": url } }, file: { "file!": file } };
  const content = (blocks) => textOr(filled([tagged("type", blocks)]));
  const id = (value, path) =>
    need(value.length && value.length <= maxId, WORDS.wrong(path, `a string with maximum length ${maxId}`));
  const call = { "id!": id, "type!": /^function$/, "function!": { "name!": NAME, "arguments!": "string" } };
  const roles = {
    system: { "content!": content({ text }) },
    developer: { "content!": content({ text }) },
    user: { "content!": content(media) },
    assistant: { content: content({ text, refusal: { "refusal!": "string" } }), tool_calls: filled([call]) },
    tool: { "tool_call_id!": id, "content!": content(mediaInResults ? media : { text }) },
  };
  const tool = { "type!": /^function$/, "function!": { "name!": NAME, description: "string", parameters: "object" } };
  fit(body, { "model!": "string", "messages!": filled([tagged("role", roles)]), tools: [tool] });
  body.messages.forEach((m, at) =>
    need(m.content != null || m.tool_calls, WORDS.wrong(`messages.${at}.content`, "a string, got null")),
  );
}

/** Only the first delta of a call has its id and name. The rest go by `index`. */
export const callDeltas = (calls) =>
  calls
    .flatMap(({ id, name, args }, index) => [
      { index, id, type: "function", function: { name, arguments: "" } },
      ...fragments(JSON.stringify(args)).map((piece) => ({ index, function: { arguments: piece } })),
    ])
    .map((call) => ({ tool_calls: [call] }));

export const finishOf = ({ fail, cut, calls }) =>
  fail ? "content_filter" : cut ? "length" : calls.length ? "tool_calls" : "stop";

export const usageOf = ({ think }) => ({
  prompt_tokens: 1000,
  prompt_tokens_details: { cached_tokens: 600 },
  completion_tokens: 50,
  completion_tokens_details: { reasoning_tokens: think ? 20 : 0 },
  total_tokens: 1050,
});
