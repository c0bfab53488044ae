// Anthropic's Messages API.
// Sources: @anthropic-ai/sdk 1.25.0 (client.mjs, messages.d.ts, models.d.ts);
// platform.claude.com/docs/en/api/versioning; those of claude.mjs.
import { event, fragments, fresh, issue } from "./answers.mjs";
import * as claude from "./claude.mjs";
import { checkPairs } from "./conversation.mjs";
import { checkMedia, IMAGE } from "./media.mjs";
import { loose, need, Refusal, shapes } from "./rules.mjs";

const VERSIONS = ["2023-06-01", "2026-10-21"];
const MODELS = ["claude-haiku-4-5", "claude-sonnet-4-5"];

const refusal = (status, type, message, headers) =>
  new Refusal(status, { type: "error", error: { type, message }, request_id: fresh("req_") }, headers);
const notFound = (model) => refusal(404, "not_found_error", `model: ${model}`);

export const chat = /^\/v1\/messages$/;
export const type = "text/event-stream";
export const invalid = (message) => refusal(400, "invalid_request_error", message);
export const stops = ["mid_stream", "dropped", "refusal"];
export const failures = {
  quota: invalid(
    "Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits.",
  ),
  rate: refusal(
    429,
    "rate_limit_error",
    "This request would exceed the rate limit for your organization of 30,000 input tokens per minute.",
    { "retry-after": "1" },
  ),
  overloaded: refusal(529, "overloaded_error", "Overloaded"),
  server: refusal(500, "api_error", "Internal server error"),
  too_long: invalid(claude.TOO_LONG),
  invalid: invalid("messages: final assistant content cannot end with trailing whitespace"),
  forbidden: refusal(403, "permission_error", "Your API key does not have permission to use the specified resource."),
};

export function authorize({ headers }) {
  const [key, bearer] = [headers["x-api-key"], headers.authorization];
  need(key === undefined || bearer === undefined, "Send x-api-key or Authorization, not both.");
  // Anthropic's own SDK sends an API key as a bearer token.
  if (key !== "right-key" && bearer !== "Bearer right-token" && bearer !== "Bearer right-key") {
    throw refusal(401, "authentication_error", bearer ? "Invalid bearer token" : "invalid x-api-key");
  }
  need(VERSIONS.includes(headers["anthropic-version"]), "anthropic-version: header is required");
}

export function catalog(request) {
  const [route, id] = /^\/v1\/models(?:\/(.+))?$/.exec(request.url.pathname) ?? [];
  if (!route) return;
  authorize(request);
  const info = (id) => ({
    type: "model",
    id,
    display_name: id,
    created_at: "2025-09-29T00:00:00Z",
    max_input_tokens: 200000,
    max_tokens: claude.MAX_OUTPUT,
    capabilities: null,
  });
  if (id && !MODELS.includes(id)) throw notFound(id);
  if (id) return info(id);
  const at = MODELS.indexOf(request.url.searchParams.get("after_id")) + 1;
  const page = MODELS[at] ?? null;
  return { data: page ? [info(page)] : [], first_id: page, last_id: page, has_more: at + 1 < MODELS.length };
}

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));

function markersIn(body) {
  const blocks = body.messages.flatMap((m) => blocksOf(m.content)).flatMap((b) => [...blocksOf(b.content), b]);
  return [...(body.tools ?? []), ...blocksOf(body.system), ...blocks, body].flatMap((b) => b.cache_control ?? []);
}

function partOf(block) {
  if (block.type === "thinking") return { kind: "thought", text: block.thinking, token: block.signature };
  if (block.type === "redacted_thinking") return { kind: "thought", token: block.data };
  if (block.type === "tool_use") return { kind: "call", id: block.id, name: block.name, args: block.input };
  if (block.type !== "tool_result") return { kind: block.type, text: block.text };
  return { kind: "result", id: block.tool_use_id, parts: blocksOf(block.content).map(partOf) };
}

export const read = (body) => ({
  system: blocksOf(body.system).map((block) => block.text),
  messages: body.messages.map(({ role, content }) => ({ role, parts: blocksOf(content).map(partOf) })),
  tools: (body.tools ?? []).map((tool) => tool.name),
  thinking: body.thinking && body.thinking.type !== "disabled",
  caching: markersIn(body).length,
});

const { fit, tagged, textOr, filled, whole } = shapes({
  missing: (path) => `${path}: Field required`,
  unknown: (path) => `${path}: Extra inputs are not permitted`,
  wrong: (path, expected) => `${path}: Input should be ${expected}`,
});
const ID = /^[a-zA-Z0-9_-]+$/;
const cache_control = { "type!": /^ephemeral$/, ttl: /^(5m|1h)$/ };
const prose = (value, path) => need(value.trim?.(), `${path}: text content blocks must contain non-whitespace text`);
const text = { "text!": prose, cache_control, citations: "array" };
const source = (types, limits, others) => (value, path) => {
  const base64 = { "media_type!": types, "data!": "string" };
  fit(value, tagged("type", { base64, url: { "url!": "string" }, file: { "file_id!": "string" }, ...others }), path);
  if (value.type === "base64") checkMedia(value.media_type, value.data, path, limits);
};
const plain = { text: { "media_type!": /^text\/plain$/, "data!": "string" }, content: { "content!": "any" } };
const media = {
  text,
  image: { "source!": source(IMAGE, claude.IMAGE_LIMITS), cache_control, transformations: "object" },
  document: { "source!": source(/^application\/pdf$/, {}, plain), cache_control, ...loose("citations context title") },
};
const USER = {
  ...media,
  tool_result: {
    "tool_use_id!": ID,
    content: textOr([tagged("type", media)]),
    is_error: "boolean",
    cache_control,
    ...loose("status toolset_name"),
  },
};
const ASSISTANT = {
  text,
  thinking: { "thinking!": "string", "signature!": "string" },
  redacted_thinking: { "data!": "string" },
  tool_use: { "id!": ID, "name!": "string", "input!": "object", cache_control, ...loose("caller toolset_name") },
};
const content = (blocks) => ({
  "content!": (value, path) => fit(blocksOf(value), filled([tagged("type", blocks)]), path),
});
const REQUEST = {
  "model!": "string",
  "max_tokens!": whole(1, claude.MAX_OUTPUT),
  "messages!": filled([tagged("role", { user: content(USER), assistant: content(ASSISTANT) })]),
  system: textOr([tagged("type", { text })]),
  tools: [
    {
      "name!": /^[a-zA-Z0-9_-]{1,128}$/,
      "input_schema!": claude.checkSchema,
      description: "string",
      cache_control,
      ...loose("type strict allowed_callers defer_loading eager_input_streaming input_examples"),
    },
  ],
  tool_choice: { "type!": /^(auto|any|tool|none)$/, name: "string", disable_parallel_tool_use: "boolean" },
  thinking: tagged("type", {
    enabled: { "budget_tokens!": "number", display: /^(summarized|omitted)$/ },
    adaptive: loose("display"),
    disabled: {},
  }),
  cache_control,
  ...loose(
    "stream temperature top_p top_k stop_sequences metadata output_config service_tier speed container diagnostics inference_geo",
  ),
};

export function check({ body, headers, raw }, conversation) {
  need(raw.length <= 32 * 2 ** 20, "Request exceeds the maximum allowed number of bytes.");
  fit(body, REQUEST);
  const sampling = ["temperature", "top_p", "top_k"].find((field) => field in body);
  need(!sampling || headers["anthropic-version"] === VERSIONS[0], `${sampling}: Extra inputs are not permitted`);
  if (!MODELS.includes(body.model)) throw notFound(body.model);
  need(body.stream === true, "This server only streams.");
  claude.checkThinking(body.thinking, {
    maxTokens: body.max_tokens,
    temperature: body.temperature,
    forcesTool: ["any", "tool"].includes(body.tool_choice?.type),
    interleaved: headers["anthropic-beta"]?.includes("interleaved-thinking"),
  });
  claude.checkMarkers(markersIn(body));
  checkPairs(conversation.messages, claude.PAIRS);
  claude.checkHistory(body.model, conversation);
  for (const result of body.messages.flatMap((m) => blocksOf(m.content)).filter((block) => block.is_error)) {
    need(result.content?.length, "tool_result: content cannot be empty if `is_error` is true");
    const allText = blocksOf(result.content).every((block) => block.type === "text");
    need(allText, "tool_result: all content must be type `text` if `is_error` is true");
  }
}

export function* stream(turn, { body: { model } }) {
  const { calls, think, token } = issue(model, turn, "toolu_");
  const usage = { input_tokens: 400, cache_creation_input_tokens: 0, cache_read_input_tokens: 600, output_tokens: 1 };
  const message = { id: fresh("msg_"), type: "message", role: "assistant", model, content: [], usage };
  yield event("message_start", { message: { ...message, stop_reason: null, stop_sequence: null } });
  yield event("ping");
  let index = 0;
  function* block(content_block, deltas) {
    yield event("content_block_start", { index, content_block });
    for (const delta of deltas) yield event("content_block_delta", { index, delta });
    if (!turn.fail) yield event("content_block_stop", { index: index++ });
  }
  const deltas = (type, field, whole) => fragments(whole).map((piece) => ({ type, [field]: piece }));
  if (token) {
    const signed = [...deltas("thinking_delta", "thinking", think), { type: "signature_delta", signature: token }];
    yield* block({ type: "thinking", thinking: "", signature: "" }, signed);
  }
  if (turn.say) yield* block({ type: "text", text: "" }, deltas("text_delta", "text", turn.say));
  if (turn.fail === "dropped") return;
  if (turn.fail === "mid_stream") return yield event("error", { error: failures.overloaded.body.error });
  for (const { id, name, args } of calls) {
    // A call without arguments has only the empty first fragment.
    const input = deltas("input_json_delta", "partial_json", JSON.stringify(args).replace(/^{}$/, ""));
    yield* block({ type: "tool_use", id, name, input: {} }, [{ type: "input_json_delta", partial_json: "" }, ...input]);
  }
  const stop_reason = turn.fail ?? (turn.cut ? "max_tokens" : calls.length ? "tool_use" : "end_turn");
  yield event("message_delta", { delta: { stop_reason, stop_sequence: null }, usage: { ...usage, output_tokens: 50 } });
  yield event("message_stop");
}
