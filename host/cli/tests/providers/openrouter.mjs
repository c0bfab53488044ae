// OpenRouter's Chat Completions, serving Claude.
// Sources: @openrouter/sdk 1.3.19 (models); openrouter.ai/docs, the pages api_reference/errors,
// use-cases/reasoning-tokens and guides/best-practices/reasoning-tokens-providers; those of claude.mjs.
import { data, fragments, fresh, issue } from "./answers.mjs";
import * as claude from "./claude.mjs";
import { blocksOf, callDeltas, checkMessages, finishOf, readMessages, usageOf } from "./completions.mjs";
import { checkPairs } from "./conversation.mjs";
import { need, Refusal } from "./rules.mjs";

const MODELS = ["anthropic/claude-haiku-4.5", "anthropic/claude-sonnet-4.5"];

const refusal = (code, message, metadata, headers) =>
  new Refusal(code, { error: { code, message, metadata } }, headers);
const upstream = (code, type, message) =>
  refusal(code, "Provider returned error", {
    provider_name: "Anthropic",
    raw: JSON.stringify({ type: "error", error: { type, message } }),
  });

export const chat = /^\/api\/v1\/chat\/completions$/;
export const type = "text/event-stream";
export const invalid = (message) => upstream(400, "invalid_request_error", message);
export const stops = ["mid_stream", "dropped", "refusal"];
export const failures = {
  quota: refusal(402, "Insufficient credits. Add more using https://openrouter.ai/settings/credits", {
    limit_source: "openrouter_credits",
  }),
  rate: refusal(429, "Rate limit exceeded", { error_type: "rate_limit_exceeded" }, { "retry-after": "1" }),
  overloaded: upstream(503, "overloaded_error", "Overloaded"),
  server: upstream(502, "api_error", "Internal server error"),
  too_long: refusal(
    400,
    "This endpoint's maximum context length is 16000 tokens. However, you requested about 17000 tokens (16500 of text input, 500 of tool input). Please reduce the length of either one.",
  ),
  invalid: invalid("messages: final assistant content cannot end with trailing whitespace"),
  forbidden: refusal(403, "This model is not available in your region."),
};

export function authorize({ headers: { authorization } }) {
  if (authorization !== "Bearer right-key")
    throw refusal(401, authorization ? "User not found." : "No auth credentials found");
}

const info = (id) => ({
  id,
  canonical_slug: id,
  name: id,
  created: 1759161676,
  context_length: 200000,
  architecture: {
    modality: "text+image+file->text",
    input_modalities: ["text", "image", "file"],
    output_modalities: ["text"],
  },
  pricing: { prompt: "0.000003", completion: "0.000015", input_cache_read: "0.0000003" },
  top_provider: { context_length: 200000, max_completion_tokens: claude.MAX_OUTPUT, is_moderated: false },
  supported_parameters: ["max_tokens", "reasoning", "include_reasoning", "temperature", "tools", "tool_choice"],
  links: { details: `/api/v1/models/${id}/endpoints` },
  default_parameters: null,
  per_request_limits: null,
  supported_voices: null,
});

/** The list is public, so it says nothing about a key. */
export function catalog(request) {
  const list = { data: MODELS.map(info), links: { next: null }, total_count: MODELS.length };
  if (request.url.pathname === "/api/v1/models") return list;
  authorize(request);
  if (request.url.pathname === "/api/v1/models/user") return list;
  if (request.url.pathname === "/api/v1/key") return { data: { label: "test", limit: null, usage: 0 } };
}

const markersIn = (body) =>
  [...(body.tools ?? []), ...body.messages.flatMap((m) => [...blocksOf(m.content), m]), body].flatMap(
    (b) => b.cache_control ?? [],
  );

/** A block may come back whole, or in the fragments that it was streamed in, of which the last is signed. */
function thoughtsOf({ reasoning_details }) {
  const thoughts = [];
  for (const { text, signature, data } of reasoning_details ?? []) {
    if (!thoughts.length || thoughts.at(-1).token) thoughts.push({ kind: "thought", text: "" });
    thoughts.at(-1).text += text ?? "";
    thoughts.at(-1).token = signature || data;
  }
  return thoughts;
}

export function read(body) {
  const { enabled, max_tokens, effort = body.reasoning_effort } = body.reasoning ?? {};
  const thinking = enabled ?? (max_tokens || (effort && effort !== "none"));
  return { ...readMessages(body, thoughtsOf), thinking, caching: markersIn(body).length };
}

export function check({ body }, conversation) {
  checkMessages(body, { mediaInResults: true, imageLimits: claude.IMAGE_LIMITS });
  if (!MODELS.includes(body.model)) throw refusal(400, `${body.model} is not a valid model ID`);
  need(body.stream === true, "This server only streams.");
  const { effort, max_tokens: budget } = body.reasoning ?? {};
  need(!effort || !budget, 'Only one of "reasoning.effort" and "reasoning.max_tokens" can be specified');
  const thinking = budget && { type: "enabled", budget_tokens: Math.max(budget, 1024) };
  claude.checkThinking(thinking, { maxTokens: body.max_completion_tokens ?? body.max_tokens });
  body.tools?.forEach(({ function: f }, i) => f.parameters && claude.checkSchema(f.parameters, `tools.${i}`));
  claude.checkMarkers(markersIn(body));
  checkPairs(conversation.messages, claude.PAIRS);
  claude.checkHistory(body.model, conversation);
}

export function* stream(turn, { body: { model, reasoning } }) {
  const { calls, think, token } = issue(model, reasoning?.exclude ? { calls: turn.calls } : turn, "toolu_");
  const head = {
    id: fresh("gen-"),
    object: "chat.completion.chunk",
    created: 1760000000,
    model,
    provider: "Anthropic",
  };
  const chunk = (delta, finish_reason = null, rest) =>
    data({
      ...head,
      choices: [{ index: 0, delta: { role: "assistant", content: "", ...delta }, finish_reason }],
      ...rest,
    });
  const details = (fields) => [{ type: "reasoning.text", ...fields, format: "anthropic-claude-v1", index: 0 }];
  yield ": OPENROUTER PROCESSING\n\n";
  for (const text of fragments(think)) yield chunk({ reasoning: text, reasoning_details: details({ text }) });
  if (token) yield chunk({ reasoning_details: details({ signature: token }) });
  for (const content of fragments(turn.say)) yield chunk({ content });
  if (turn.fail === "dropped") return;
  if (turn.fail === "mid_stream") {
    const error = {
      code: 502,
      message: "Provider disconnected unexpectedly",
      metadata: { error_type: "provider_unavailable" },
    };
    return yield chunk({}, "error", { error });
  }
  for (const delta of callDeltas(calls)) yield chunk(delta);
  yield chunk({}, finishOf(turn));
  yield chunk({}, null, { usage: { ...usageOf(turn), cost: 0.0042, is_byok: false } });
  yield "data: [DONE]\n\n";
}
