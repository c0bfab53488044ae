// What OpenAI's two APIs share: keys, models, errors and the rules for a function's schema.
// Sources: openai 6.49.0 (shared.d.ts); error bodies quoted in public repositories.
import { need, Refusal } from "./rules.mjs";

const MODELS = ["text-embedding-3-small", "gpt-5-mini", "gpt-5"];

export const NAME = /^[a-zA-Z0-9_-]{1,64}$/;
export const EFFORT = /^(minimal|low|medium|high)$/;
export const MAX_OUTPUT = 128000;
export const WORDS = {
  missing: (path) => `Missing required parameter: '${path}'.`,
  unknown: (path) => `Unknown parameter: '${path}'.`,
  wrong: (path, expected) => `Invalid '${path}': expected ${expected}.`,
};

export const refusal = (status, message, { type = "invalid_request_error", param = null, code = null } = {}, headers) =>
  new Refusal(status, { error: { message, type, param, code } }, headers);
export const invalid = (message, fields) => refusal(400, message, fields);
const notFound = (id) =>
  refusal(404, `The model \`${id}\` does not exist or you do not have access to it.`, { code: "model_not_found" });

export const failures = {
  quota: refusal(429, "You exceeded your current quota, please check your plan and billing details.", {
    type: "insufficient_quota",
    code: "insufficient_quota",
  }),
  rate: refusal(
    429,
    "Rate limit reached for gpt-5 in organization org-test on tokens per min (TPM): Limit 30000, Used 29500, Requested 1000. Please try again in 1s.",
    { type: "tokens", code: "rate_limit_exceeded" },
    { "retry-after": "1" },
  ),
  overloaded: refusal(503, "The engine is currently overloaded, please try again later.", { type: "server_error" }),
  server: refusal(500, "The server had an error while processing your request. Sorry about that!", {
    type: "server_error",
  }),
  invalid: invalid("Unsupported parameter: 'top_p' is not supported with this model.", {
    param: "top_p",
    code: "unsupported_parameter",
  }),
  forbidden: refusal(403, "Project `proj_test` does not have access to model `gpt-5`", { code: "model_not_found" }),
};

export function authorize({ headers }) {
  if (headers.authorization === "Bearer right-key") return;
  throw refusal(
    401,
    "Incorrect API key provided: ***. You can find your API key at https://platform.openai.com/account/api-keys.",
    { code: "invalid_api_key" },
  );
}

export function catalog(request) {
  const [route, id] = /^\/v1\/models(?:\/(.+))?$/.exec(request.url.pathname) ?? [];
  if (!route) return;
  authorize(request);
  const info = (id) => ({ id, object: "model", created: 1754425777, owned_by: "system" });
  if (id && !MODELS.includes(id)) throw notFound(id);
  return id ? info(id) : { object: "list", data: MODELS.map(info) };
}

export function checkModel({ model, temperature, stream }) {
  if (!MODELS.slice(1).includes(model)) throw notFound(model);
  need((temperature ?? 1) === 1, `Unsupported value: 'temperature' does not support ${temperature} with this model.`);
  need(stream === true, "This server only streams.");
}

export function checkFunction({ name, parameters, strict }) {
  const rule = (holds, message) => need(holds, `Invalid schema for function '${name}': ${message}`);
  function walk(schema) {
    const properties = schema.properties ?? {};
    rule(schema.type !== "array" || schema.items, "array schema missing items.");
    if (strict && [schema.type].flat().includes("object")) {
      rule(schema.additionalProperties === false, "'additionalProperties' is required to be supplied and to be false.");
      const missing = Object.keys(properties).find((key) => !schema.required?.includes(key));
      rule(
        !missing,
        `'required' is required to be supplied and to be an array including every key in properties. Missing '${missing}'.`,
      );
    }
    [Object.values(properties), Object.values(schema.$defs ?? {}), schema.items ?? [], schema.anyOf ?? []]
      .flat()
      .forEach(walk);
  }
  if (!Object.keys(parameters ?? {}).length) return;
  const plain =
    parameters.type === "object" && !["oneOf", "anyOf", "allOf", "enum", "not"].some((key) => key in parameters);
  rule(plain, "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.");
  walk(parameters);
}
