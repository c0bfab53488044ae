// The rules of Claude itself, which hold whether Anthropic, Bedrock or OpenRouter serves it.
// Sources: @anthropic-ai/sdk 1.25.0 (messages.d.ts); platform.claude.com/docs/en/build-with-claude/, the pages
// thinking/reference/tool-use, thinking-tool-workflows and vision; error bodies quoted in public repositories.
import { originsOf, sealedBy } from "./answers.mjs";
import { only, partsIn, toolLoop } from "./conversation.mjs";
import { need, repeated } from "./rules.mjs";

export const MAX_OUTPUT = 64000;
export const TOO_LONG = "prompt is too long: 17000 tokens > 16000 maximum";
/** The limit of 5 MB applies to the base64 text. */
export const IMAGE_LIMITS = { maxBytes: (5 * 2 ** 20 * 3) / 4, maxSide: 8000 };

export function checkThinking(thinking, { maxTokens, temperature, forcesTool, interleaved }) {
  need(thinking?.type !== "adaptive", "adaptive thinking is not supported on this model");
  if (thinking?.type !== "enabled") return;
  const budget = thinking.budget_tokens;
  need(budget >= 1024, "thinking.enabled.budget_tokens: Input should be greater than or equal to 1024");
  need(
    interleaved || budget < (maxTokens ?? MAX_OUTPUT),
    "`max_tokens` must be greater than `thinking.budget_tokens`.",
  );
  need((temperature ?? 1) === 1, "`temperature` may only be set to 1 when thinking is enabled.");
  need(!forcesTool, "Thinking may not be enabled when tool_choice forces tool use.");
}

export function checkSchema(schema, path) {
  need(schema?.type === "object", `${path}.type: Input should be 'object'`);
  const combined = schema.oneOf ?? schema.allOf ?? schema.anyOf;
  need(!combined, `${path}: input_schema does not support oneOf, allOf, or anyOf at the top level`);
}

/** The markers are in the order of the prompt: tools, system, messages. */
export function checkMarkers(markers) {
  need(markers.length <= 4, `A maximum of 4 blocks with cache_control may be provided. Found ${markers.length}.`);
  const late = markers.some(({ ttl }, i) => ttl === "1h" && i > 0 && markers[i - 1].ttl !== "1h");
  need(!late, "a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block");
}

export function checkHistory(model, { messages, tools }) {
  const parts = partsIn(messages);
  need(!repeated(tools), "tools: Tool names must be unique.");
  need(!repeated(only("call", parts).map((call) => call.id)), "messages: `tool_use` ids must be unique");
  const [images, documents] = [only("image", parts).length, only("document", parts).length];
  need(images + documents <= 100, `too many images and documents: ${images} + ${documents} > 100`);
  messages.forEach(({ parts }, at) => {
    for (const { token, text } of only("thought", parts)) {
      const intact = token && sealedBy(model, token)?.think === (text ?? "");
      need(intact, `messages.${at}: Invalid \`signature\` in \`thinking\` block`);
    }
    const last = parts.at(-1)?.kind;
    need(last !== "thought", `messages.${at}: The final block in an assistant message cannot be \`thinking\`.`);
  });
  for (const { parts, at } of toolLoop(messages)) {
    const origins = originsOf(model, only("call", parts));
    need(
      !origins.length || origins.some(({ token }) => !token || token === parts[0].token),
      `messages.${at}: \`thinking\` or \`redacted_thinking\` blocks in the latest assistant message cannot be ` +
        "modified. These blocks must remain as they were in the original response.",
    );
  }
}

export const PAIRS = {
  unanswered: (at, ids) =>
    `messages.${at - 1}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${ids}. ` +
    "Each `tool_use` block must have a corresponding `tool_result` block in the next message.",
  orphan: (at, id) => `messages.${at}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${id}.`,
};
