// Ollama's native API. It decodes JSON into Go types, so it ignores unknown fields and refuses wrong types.
// Sources: ollama/ollama (api/types.go, docs/api/errors.mdx, server/sched.go, issue 17889); npm ollama 0.6.4.
import { fragments, issue } from "./answers.mjs";
import { decode, IMAGE, typeOf } from "./media.mjs";
import { need, Refusal, shapes } from "./rules.mjs";

const MODELS = {
  "nomic-embed-text:latest": { family: "nomic-bert", window: 2048, capabilities: ["embedding"] },
  "qwen3:latest": { family: "qwen3", window: 40960, capabilities: ["completion", "tools", "thinking", "vision"] },
};

const refusal = (status, error) => new Refusal(status, { error });

export const chat = /^\/api\/chat$/;
export const type = "application/x-ndjson";
export const invalid = (message) => refusal(400, message);
export const stops = ["mid_stream", "dropped"];
export const failures = {
  overloaded: refusal(503, "server busy, please try again.  maximum pending requests exceeded"),
  server: refusal(500, "the model failed to generate a response"),
  // The runner's error arrives as JSON inside the string. By default, many models shorten the prompt instead.
  too_long: invalid(
    JSON.stringify({
      error: {
        code: 400,
        message: "request (17000 tokens) exceeds the available context size (16000 tokens), try increasing it",
        type: "exceed_context_size_error",
        n_prompt_tokens: 17000,
        n_ctx: 16000,
      },
    }),
  ),
  invalid: invalid("model is required"),
};

export function authorize() {}

function modelOf(name) {
  need(name, "model is required");
  const model = MODELS[name.includes(":") ? name : `${name}:latest`];
  if (!model) throw refusal(404, `model '${name}' not found`);
  return model;
}

const facts = ({ family }) => ({
  modified_at: "2025-10-01T00:00:00Z",
  details: {
    parent_model: "",
    format: "gguf",
    family,
    families: [family],
    parameter_size: "8.2B",
    quantization_level: "Q4_K_M",
  },
});

export function catalog({ method, url, body }) {
  if (url.pathname === "/api/tags") {
    return {
      models: Object.entries(MODELS).map(([name, model]) => ({
        name,
        model: name,
        size: 5e9,
        digest: "0".repeat(64),
        ...facts(model),
      })),
    };
  }
  if (url.pathname !== "/api/show" || method !== "POST") return;
  const model = modelOf(body?.model ?? body?.name);
  const model_info = { "general.architecture": model.family, [`${model.family}.context_length`]: model.window };
  return { ...facts(model), capabilities: model.capabilities, model_info };
}

function messageOf({ role, content, images }) {
  const parts = [
    ...(content ? [{ kind: "text", text: content }] : []),
    ...(images ?? []).map(() => ({ kind: "image" })),
  ];
  return role === "tool" ? { role: "user", parts: [{ kind: "result", parts }] } : { role, parts };
}

export const read = ({ messages, tools, think }) => ({
  system: messages.filter((m) => m.role === "system").map((m) => m.content),
  messages: messages.map(messageOf),
  tools: (tools ?? []).map((tool) => tool.function.name),
  thinking: think,
});

const { fit, textOr } = shapes({
  missing: (path) => `${path} is required`,
  wrong: (path, expected) => `json: cannot unmarshal into Go struct field ChatRequest.${path}: expected ${expected}`,
});
const image = (value, path) => need(IMAGE.test(typeOf(decode(value, path))), `${path}: image: unknown format`);
const properties = (all, path) => Object.entries(all).forEach(([name, inner]) => property(inner, `${path}.${name}`));
const property = (value, path) =>
  fit(
    value,
    {
      type: textOr(["string"]),
      description: "string",
      enum: "array",
      anyOf: [property],
      required: ["string"],
      properties,
    },
    path,
  );
const call = { id: "string", "function!": { "name!": "string", arguments: "object" } };
const REQUEST = {
  "model!": "string",
  "messages!": [
    {
      "role!": /^(system|user|assistant|tool)$/,
      content: "string",
      thinking: "string",
      images: [image],
      tool_calls: [call],
      tool_name: "string",
      tool_call_id: "string",
    },
  ],
  tools: [
    {
      type: "string",
      "function!": {
        "name!": "string",
        description: "string",
        parameters: { type: "string", required: ["string"], properties },
      },
    },
  ],
  think: textOr("boolean"),
  options: { num_ctx: "number", num_predict: "number", temperature: "number" },
  truncate: "boolean",
  shift: "boolean",
};

export function check({ body }) {
  fit(body, REQUEST);
  if (!modelOf(body.model).capabilities.includes("completion")) throw invalid(`"${body.model}" does not support chat`);
  need(body.stream !== false, "This server only streams.");
}

export function* stream(turn, { body: { model, think } }) {
  const line = (value) => `${JSON.stringify(value)}\n`;
  const chunk = (message, rest) =>
    line({
      model,
      created_at: new Date().toISOString(),
      message: { role: "assistant", content: "", ...message },
      done: false,
      ...rest,
    });
  if (think !== false) for (const thinking of fragments(turn.think)) yield chunk({ thinking });
  for (const content of fragments(turn.say)) yield chunk({ content });
  if (turn.fail === "dropped") return;
  if (turn.fail) return yield line({ error: "an error was encountered while running the model" });
  for (const [index, { id, name, args }] of issue(model, turn, "call_").calls.entries()) {
    yield chunk({ tool_calls: [{ id, function: { index, name, arguments: args } }] });
  }
  const durations = { total_duration: 3e6, load_duration: 1e6, prompt_eval_duration: 1e6, eval_duration: 1e6 };
  yield chunk(
    {},
    { done: true, done_reason: turn.cut ? "length" : "stop", prompt_eval_count: 1000, eval_count: 50, ...durations },
  );
}
