// Amazon Bedrock's ConverseStream, serving Claude, and the control plane's lists.
// Sources: botocore 1.45.8 (service-2.json of bedrock-runtime and bedrock); error bodies quoted in public
// repositories, such as NousResearch/hermes-agent issue 55092 on where blank text is refused; those of claude.mjs.
import { fragments, issue } from "./answers.mjs";
import * as claude from "./claude.mjs";
import { checkPairs, only, partsIn } from "./conversation.mjs";
import { frame } from "./eventstream.mjs";
import { checkMedia } from "./media.mjs";
import { loose, need, Refusal, repeated, shapes } from "./rules.mjs";
import { verify } from "./sigv4.mjs";

const MODELS = ["anthropic.claude-haiku-4-5-20251001-v1:0", "anthropic.claude-sonnet-4-5-20250929-v1:0"];
const EMBEDDING = "amazon.titan-embed-text-v2:0";

const refusal = (status, name, message, field = "message") =>
  new Refusal(
    status,
    { [field]: message },
    { "x-amzn-errortype": `${name}:http://internal.amazon.com/coral/com.amazon.bedrock/` },
  );

export const chat = /^\/model\/([^/]+)\/converse-stream$/;
export const type = "application/vnd.amazon.eventstream";
export const invalid = (message) => refusal(400, "ValidationException", message);
export const stops = ["mid_stream", "dropped", "refusal"];
export const failures = {
  quota: refusal(429, "ThrottlingException", "Too many tokens per day, please wait before trying again."),
  // The API's model gives a throttled request no retry hint.
  rate: refusal(429, "ThrottlingException", "Too many requests, please wait before trying again."),
  overloaded: refusal(503, "ServiceUnavailableException", "Bedrock is unable to process your request."),
  server: refusal(
    500,
    "InternalServerException",
    "The system encountered an unexpected error during processing. Try your request again.",
  ),
  too_long: invalid(`The model returned the following errors: ${claude.TOO_LONG}`),
  invalid: invalid(
    "The model returned the following errors: messages: final assistant content cannot end with trailing whitespace",
  ),
  forbidden: refusal(403, "AccessDeniedException", "You don't have access to the model with the specified model ID."),
};

export function authorize(request) {
  if (request.headers.authorization === "Bearer right-key") return;
  const signer = verify(request, "right-secret");
  if (!signer)
    throw refusal(
      403,
      "AccessDeniedException",
      "Authentication failed: Please make sure your API Key is valid.",
      "Message",
    );
  if (signer.keyId !== "AKIDRIGHT")
    throw refusal(403, "UnrecognizedClientException", "The security token included in the request is invalid.");
  if (signer.valid && signer.service === "bedrock") return signer;
  throw refusal(
    403,
    "InvalidSignatureException",
    "The request signature we calculated does not match the signature you provided. Check your AWS Secret Access Key and signing method.",
  );
}

const arnOf = (id) => `arn:aws:bedrock:us-east-1::foundation-model/${id}`;
const summary = (modelId, providerName, output, inference) => ({
  modelId,
  modelArn: arnOf(modelId),
  modelName: modelId.split(".")[1].slice(0, 16),
  providerName,
  inputModalities: output === "TEXT" ? ["TEXT", "IMAGE"] : ["TEXT"],
  outputModalities: [output],
  responseStreamingSupported: output === "TEXT",
  inferenceTypesSupported: [inference],
  modelLifecycle: { status: "ACTIVE" },
});
const profile = (id) => ({
  inferenceProfileId: `us.${id}`,
  inferenceProfileName: `US ${id.split(".")[1].slice(0, 16)}`,
  inferenceProfileArn: `arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.${id}`,
  models: [{ modelArn: arnOf(id) }],
  status: "ACTIVE",
  type: "SYSTEM_DEFINED",
});

export function catalog(request) {
  const { pathname, searchParams: query } = request.url;
  authorize(request);
  if (pathname === "/foundation-models") {
    const all = [
      summary(EMBEDDING, "Amazon", "EMBEDDING", "ON_DEMAND"),
      ...MODELS.map((id) => summary(id, "Anthropic", "TEXT", "INFERENCE_PROFILE")),
    ];
    const passes = (filter, values) => !query.has(filter) || values.includes(query.get(filter));
    return {
      modelSummaries: all.filter(
        (m) => passes("byOutputModality", m.outputModalities) && passes("byInferenceType", m.inferenceTypesSupported),
      ),
    };
  }
  if (pathname !== "/inference-profiles") return;
  if (query.get("type") === "APPLICATION") return { inferenceProfileSummaries: [] };
  const nextToken = "page+2/==";
  if (!query.has("nextToken")) return { inferenceProfileSummaries: [profile(MODELS[0])], nextToken };
  need(query.get("nextToken") === nextToken, "The pagination token is invalid.");
  return { inferenceProfileSummaries: [profile(MODELS[1])] };
}

function modelOf(url) {
  const id = decodeURIComponent(chat.exec(url.pathname)[1]).replace(/^arn:.*:inference-profile\//, "");
  if (MODELS.some((model) => id === `us.${model}`)) return id;
  if (!MODELS.includes(id)) throw invalid("The provided model identifier is invalid.");
  throw invalid(
    `Invocation of model ID ${id} with on-demand throughput isn’t supported. Retry your request with the ID or ARN of an inference profile that contains this model.`,
  );
}

const blocksIn = (body) => body.messages.flatMap((message) => message.content);
const markersIn = (body) =>
  [...(body.toolConfig?.tools ?? []), ...(body.system ?? []), ...blocksIn(body)].flatMap((b) => b.cachePoint ?? []);

function partOf({ text, json, image, document, toolUse, toolResult, reasoningContent }) {
  if (toolUse) return { kind: "call", id: toolUse.toolUseId, name: toolUse.name, args: toolUse.input };
  if (toolResult) return { kind: "result", id: toolResult.toolUseId, parts: toolResult.content.flatMap(partOf) };
  if (image || document) return { kind: image ? "image" : "document", name: document?.name };
  const thought = reasoningContent?.reasoningText;
  if (reasoningContent) return { kind: "thought", text: thought?.text, token: thought?.signature };
  return (text ?? json) === undefined ? [] : { kind: "text", text: text ?? JSON.stringify(json) };
}

const thinkingOf = ({ additionalModelRequestFields: extra }) => extra?.thinking ?? extra?.reasoning_config;

export const read = (body) => ({
  system: (body.system ?? []).flatMap((block) => block.text ?? []),
  messages: body.messages.map(({ role, content }) => ({ role, parts: content.flatMap(partOf) })),
  tools: (body.toolConfig?.tools ?? []).flatMap((tool) => tool.toolSpec?.name ?? []),
  thinking: thinkingOf(body) && thinkingOf(body).type !== "disabled",
  caching: markersIn(body).length,
});

const unmet = (path, expected) =>
  `1 validation error detected: Value at '${path}' failed to satisfy constraint: Member must be ${expected}`;
const { fit, tagged, union, filled, whole } = shapes({
  missing: (path) => unmet(path, "present"),
  unknown: (path) => `Malformed input request: extraneous key [${path}] is not permitted`,
  wrong: unmet,
});
const [ID, NAME] = [/^[a-zA-Z0-9_.:-]{1,64}$/, /^[a-zA-Z0-9_-]{1,64}$/];
const cachePoint = { "type!": /^default$/, ttl: /^(5m|1h)$/ };
const text = (value, path) =>
  need(
    value.trim?.(),
    `The text field in the ContentBlock object at ${path.replace(/\.text$/, "")} is blank. Add text to the text field, and try again.`,
  );
function image(value, path) {
  fit(value, { "format!": /^(png|jpeg|gif|webp)$/, "source!": { "bytes!": "string" } }, path);
  checkMedia(`image/${value.format}`, value.source.bytes, path, claude.IMAGE_LIMITS);
}
function document(value, path) {
  const source = union({ bytes: "string", text: "string", content: "array" });
  const [name, format] = [/^(?!.*\s\s)[a-zA-Z0-9\s()[\]-]{1,200}$/, /^(pdf|csv|docx?|xlsx?|html|txt|md)$/];
  fit(value, { "name!": name, "source!": source, format, ...loose("context citations") }, path);
  if (value.source.bytes == null) return;
  checkMedia(`application/${value.format}`, value.source.bytes, path, { maxBytes: 4.5 * 2 ** 20 });
}
function toolResult(value, path) {
  const content = [union({ text: "string", json: "any", image, document })];
  fit(value, { "toolUseId!": ID, "content!": content, status: /^(success|error)$/, type: "string" }, path);
  need(
    value.status !== "error" || value.content.length,
    `The content field at ${path} cannot be empty when status value is error.`,
  );
}
const toolUse = { "toolUseId!": ID, "name!": NAME, "input!": "object", type: "string" };
const reasoningContent = union({
  reasoningText: { "text!": "string", signature: "string" },
  redactedContent: "string",
});
const content = (blocks) => ({ "content!": filled([union({ text, cachePoint, ...blocks })]) });
const toolSpec = {
  "name!": NAME,
  description: filled("string"),
  "inputSchema!": { "json!": claude.checkSchema },
  strict: "boolean",
};
const REQUEST = {
  "messages!": filled([
    tagged("role", {
      user: content({ image, document, toolResult }),
      assistant: content({ toolUse, reasoningContent }),
    }),
  ]),
  system: [union({ text: filled("string"), cachePoint })],
  inferenceConfig: {
    maxTokens: whole(1, claude.MAX_OUTPUT),
    temperature: "number",
    topP: "number",
    stopSequences: [filled("string")],
  },
  toolConfig: {
    "tools!": filled([union({ toolSpec, cachePoint })]),
    toolChoice: union({ auto: {}, any: {}, tool: { "name!": NAME } }),
  },
  additionalModelRequestFields: "object",
  ...loose(
    "guardrailConfig promptVariables additionalModelResponseFieldPaths requestMetadata performanceConfig serviceTier outputConfig",
  ),
};

export function check({ body, url }, conversation) {
  fit(body, REQUEST);
  const [model, { messages }] = [modelOf(url), conversation];
  need(
    messages[0].role === "user",
    "A conversation must start with a user message. Try again with a conversation that starts with a user message.",
  );
  messages.forEach(({ role, parts }, at) => {
    need(
      role !== messages[at - 1]?.role,
      "A conversation must alternate between user and assistant roles. Make sure the conversation alternates between user and assistant roles and try again.",
    );
    const [images, documents] = [only("image", parts).length, only("document", parts).length];
    need(images <= 20 && documents <= 5, `messages.${at}: You can include up to 20 images and five documents.`);
    need(
      !documents || only("text", parts).length,
      `messages.${at}: A text block must be included when using documents.`,
    );
  });
  const names = only("document", partsIn(messages)).map((part) => part.name);
  need(
    !repeated(names),
    "Messages can’t contain duplicate document names. Rename the document and retry your request.",
  );
  const usesTools = blocksIn(body).some((block) => block.toolUse ?? block.toolResult);
  need(
    body.toolConfig || !usesTools,
    "The toolConfig field must be defined when using toolUse and toolResult content blocks.",
  );
  const expected = (at, ids) => `Expected toolResult blocks at messages.${at}.content for the following Ids: ${ids}`;
  checkPairs(messages, { ...claude.PAIRS, unanswered: expected });
  claude.checkThinking(thinkingOf(body), {
    ...body.inferenceConfig,
    forcesTool: body.toolConfig?.toolChoice && !body.toolConfig.toolChoice.auto,
    interleaved: String(body.additionalModelRequestFields?.anthropic_beta).includes("interleaved-thinking"),
  });
  claude.checkMarkers(markersIn(body));
  claude.checkHistory(model, conversation);
}

export function* stream(turn, { url }) {
  const { calls, think, token } = issue(modelOf(url), turn, "tooluse_");
  const event = (name, value) => frame("event", name, value);
  let contentBlockIndex = 0;
  function* block(deltas, start) {
    if (start) yield event("contentBlockStart", { contentBlockIndex, start });
    for (const delta of deltas) yield event("contentBlockDelta", { contentBlockIndex, delta });
    if (!turn.fail) yield event("contentBlockStop", { contentBlockIndex: contentBlockIndex++ });
  }
  yield event("messageStart", { role: "assistant" });
  if (token)
    yield* block(
      [...fragments(think).map((text) => ({ text })), { signature: token }].map((reasoningContent) => ({
        reasoningContent,
      })),
    );
  if (turn.say) yield* block(fragments(turn.say).map((text) => ({ text })));
  if (turn.fail === "dropped") return;
  if (turn.fail === "mid_stream") return yield frame("exception", "internalServerException", failures.server.body);
  for (const { id, name, args } of calls) {
    const inputs = ["", ...fragments(JSON.stringify(args).replace(/^{}$/, ""))];
    yield* block(
      inputs.map((input) => ({ toolUse: { input } })),
      { toolUse: { toolUseId: id, name } },
    );
  }
  const stopReason = turn.fail ? "content_filtered" : turn.cut ? "max_tokens" : calls.length ? "tool_use" : "end_turn";
  yield event("messageStop", { stopReason });
  const usage = {
    inputTokens: 400,
    cacheReadInputTokens: 600,
    cacheWriteInputTokens: 0,
    outputTokens: 50,
    totalTokens: 1050,
  };
  yield event("metadata", { usage, metrics: { latencyMs: 1 } });
}
