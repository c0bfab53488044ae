// OpenAI's Chat Completions API, serving a reasoning model.
// Sources: openai 6.49.0 (completions.d.ts); error bodies quoted in public repositories.
import { data, fragments, fresh, issue } from "./answers.mjs";
import { callDeltas, checkMessages, finishOf, readMessages, usageOf } from "./completions.mjs";
import { checkPairs } from "./conversation.mjs";
import * as openai from "./openai.mjs";
import { loose, need, shapes } from "./rules.mjs";

export { authorize, catalog, invalid } from "./openai.mjs";
export const chat = /^\/v1\/chat\/completions$/;
export const type = "text/event-stream";
export const stops = ["mid_stream", "dropped", "refusal"];
export const failures = {
  ...openai.failures,
  too_long: openai.invalid(
    "This model's maximum context length is 16000 tokens. However, your messages resulted in 17000 tokens. Please reduce the length of the messages.",
    { param: "messages", code: "context_length_exceeded" },
  ),
};

export const read = (body) => ({
  ...readMessages(body),
  thinking: body.reasoning_effort,
  caching: body.prompt_cache_key,
});

const { fit, whole } = shapes(openai.WORDS);
const REQUEST = {
  max_completion_tokens: whole(1, openai.MAX_OUTPUT),
  reasoning_effort: openai.EFFORT,
  stream_options: { include_usage: "boolean", include_obfuscation: "boolean" },
  prompt_cache_key: "string",
  ...loose(`model messages tools tool_choice parallel_tool_calls stream max_tokens temperature top_p n seed stop store user
    audio frequency_penalty presence_penalty function_call functions logit_bias logprobs top_logprobs metadata
    modalities moderation prediction prompt_cache_options prompt_cache_retention response_format safety_identifier
    service_tier verbosity web_search_options`),
};

export function check({ body }, conversation) {
  fit(body, REQUEST);
  checkMessages(body, { maxId: 40 });
  openai.checkModel(body);
  need(
    body.max_tokens == null,
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  );
  need(
    body.tool_choice == null || body.tools?.length,
    "Invalid value for 'tool_choice': 'tool_choice' is only allowed when 'tools' are specified.",
  );
  for (const tool of body.tools ?? []) openai.checkFunction(tool.function);
  checkPairs(conversation.messages, {
    unanswered: (_, ids) =>
      `An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: ${ids}`,
    orphan: () =>
      "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with 'tool_calls'.",
  });
}

export function* stream(turn, { body: { model, stream_options } }) {
  const head = { id: fresh("chatcmpl-"), object: "chat.completion.chunk", created: 1760000000, model };
  const chunk = (delta, finish_reason = null) => data({ ...head, choices: [{ index: 0, delta, finish_reason }] });
  yield chunk({ role: "assistant", content: "", refusal: null });
  for (const content of fragments(turn.say)) yield chunk({ content });
  if (turn.fail === "dropped") return;
  if (turn.fail === "mid_stream") return yield data(failures.server.body);
  for (const delta of callDeltas(issue(model, turn, "call_").calls)) yield chunk(delta);
  yield chunk({}, finishOf(turn));
  if (stream_options?.include_usage) yield data({ ...head, choices: [], usage: usageOf(turn) });
  yield "data: [DONE]\n\n";
}
