#!/usr/bin/env node
// What the suite starts for each scenario: a user of Calzone, who adds the server, signs in and tries its tools.
// It speaks neither MCP nor OAuth, so all that the suite sees comes from the host.
//
//   node client.mjs SERVER_URL      with the suite's MCP_CONFORMANCE_SCENARIO and MCP_CONFORMANCE_CONTEXT
import { setTimeout } from "node:timers/promises";
import { Refusal, start, stop } from "./calzone.mjs";

/**
 * @typedef {{ name: string, arguments: object }} Call
 * @typedef {{ client_id?: string, client_secret?: string, toolCalls?: Call[] }} Context
 * @typedef {{ type?: string, properties?: Record<string, Schema>, required?: string[] }} Schema
 * @typedef {{ function: { name: string, parameters: Schema } }} Offered
 * @typedef {{ id: string, state: string, reason?: string, tools: string[], wants_sign_in: boolean }} Server
 */

const ID = "suite";
/** The exit code after a refusal. Any other but 0 means that the scenario was not played. */
const REFUSED = 3;
const POLL_MS = 50;
const MOST_SIGN_INS = 3;
/** The suite expects this address as the client's id, and never fetches it. */
const METADATA_URL = "https://conformance-test.local/client-metadata.json";
/** By scenario, what the user says to the server's questions. Defaults are the host's to fill in. */
const ANSWERS = new Map([
  ["elicitation-sep1034-client-defaults", {}],
  ["sep-2322-client-request-state", { confirmed: true }],
]);

const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? "";
/** @type {Context} */
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const answer = ANSWERS.get(scenario);
/** @type {import("./calzone.mjs").Api} */
let api;
let model = "";
let signIns = 0;

/** @returns {Promise<Server>} */
async function settled() {
  for (;;) {
    const server = (await api("mcp-servers")).servers.find((/** @type {Server} */ it) => it.id === ID);
    if (server.state !== "connecting") return server;
    await setTimeout(POLL_MS);
  }
}

/** The suite's sign-in pages agree at once, so a browser has only to follow them back to Calzone. */
async function signIn() {
  if (signIns++ === MOST_SIGN_INS) throw new Refusal(`It still wants a sign-in after ${MOST_SIGN_INS}.`);
  const { url } = await api(`mcp-servers/${ID}/sign-in`, {});
  const page = await fetch(url);
  const words = await page.text();
  if (!page.ok) throw new Refusal(`The sign-in ended on ${new URL(page.url).pathname}: ${words}`);
}

async function connected() {
  let server = await settled();
  for (; server.wants_sign_in; server = await settled()) await signIn();
  if (server.state !== "connected") throw new Refusal(`The server is ${server.state}: ${server.reason}`);
  return server;
}

/**
 * Gives whether it succeeded.
 * @param {Call} call
 */
async function callDirectly(call) {
  for (;;) {
    const { ok, output } = await api(`tools/${ID}__${call.name}/call`, { arguments: call.arguments });
    console.log(`${call.name}: ${output}`);
    if (ok || !(await settled()).wants_sign_in) return ok;
    await connected();
  }
}

/**
 * A server's question is a card, which only a thread can wait for. The calls are made in one turn, and so overlap.
 * @param {Call[]} calls
 */
async function callInThread(calls) {
  const turns = calls.length ? [{ calls: calls.map((call) => [`${ID}__${call.name}`, call.arguments]) }] : [];
  const { id } = await api("threads", { skill: ID, input: { description: `SCRIPT ${JSON.stringify(turns)}` } });
  for (;;) {
    const { status, approvals, error, reply } = await api(`threads/${id}`);
    if (error) throw new Error(`The thread failed: ${JSON.stringify(error)}`);
    if (status === "done") return console.log(reply);
    for (const card of approvals) {
      const decision = card.inquiry
        ? { decision: "respond", message: JSON.stringify(answer) }
        : { decision: "approve" };
      await api(`approvals/${card.id}`, decision);
    }
    await setTimeout(POLL_MS);
  }
}

/**
 * The least that fits, so that the gate lets the call through to the server.
 * @param {Schema} schema
 * @returns {any}
 */
function example({ type = "string", properties = {}, required = [] }) {
  if (type === "object") return Object.fromEntries(required.map((name) => [name, example(properties[name] ?? {})]));
  return { string: "example", number: 2, integer: 2, boolean: true, array: [], null: null }[type];
}

/**
 * By name, the schemas of the server's tools. Calzone shows them only to a model.
 * @param {Server} server
 * @returns {Promise<Map<string, Schema>>}
 */
async function schemasOf(server) {
  if (!server.tools.length) return new Map();
  await callInThread([]);
  const { tools } = /** @type {{ tools: Offered[] }} */ (await (await fetch(new URL("/last", model))).json());
  return new Map(
    server.tools.map((name) => {
      const offered = tools.find((it) => it.function.name === name);
      if (!offered) throw new Error(`The model was not offered ${name}.`);
      return [name.slice(`${ID}__`.length), offered.function.parameters];
    }),
  );
}

/**
 * Every tool that Calzone offers is tried, since some scenarios check that it has left one out.
 * @param {Server} server
 * @returns {Promise<Call[]>}
 */
async function callsFor(server) {
  if (context.toolCalls) return context.toolCalls;
  const schemas = await schemasOf(server);
  // This server lists a tool and refuses every call.
  if (scenario === "json-schema-ref-no-deref") return [];
  if (scenario === "json-schema-2020-12-preservation") {
    return [{ name: "json_schema_echo", arguments: { schema: schemas.get("json_schema_2020_12_tool") } }];
  }
  return [...schemas].map(([name, schema]) => ({ name, arguments: example(schema) }));
}

/** @param {string} url */
async function play(url) {
  const oauth = {
    clientId: context.client_id,
    clientSecret: context.client_secret,
    clientMetadataUrl: scenario === "auth/basic-cimd" ? METADATA_URL : undefined,
  };
  await api("mcp-servers", { config: { mcpServers: { [ID]: { type: "http", url, oauth } } } });
  try {
    const calls = await callsFor(await connected());
    if (answer) return await callInThread(calls);
    const failed = [];
    for (const call of calls) if (!(await callDirectly(call))) failed.push(call.name);
    if (failed.length) throw new Refusal(`These calls failed: ${failed.join(", ")}.`);
  } finally {
    console.log((await api(`mcp-servers/${ID}/log`)).lines.join("\n"));
    // Its secrets may be in the system's store, which outlives the data folder.
    await api(`mcp-servers/${ID}`, undefined, "DELETE");
  }
}

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop().finally(() => process.exit(1)));
try {
  ({ api, model } = await start());
  await play(process.argv[2]);
} catch (error) {
  console.error(error instanceof Refusal ? error.message : error);
  process.exitCode = error instanceof Refusal ? REFUSED : 1;
} finally {
  await stop();
}
