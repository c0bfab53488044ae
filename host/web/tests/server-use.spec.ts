import { join } from "node:path";
import { box, button, call, cards, dialog, expect, item, messages, open, region, test } from "./harness";
import { addPantry, pantry, server, untilServer } from "./harness/servers";

const reads = (scope) => region(scope, "Which tools only read");
const key = () => call("pantry__key", {});

test("the good entries of a config are added, and the tools that are confirmed run unasked", async ({
  page,
  calzone,
}) => {
  await page.goto(`${calzone.url}/settings/mcp`);
  await button(page, "Add a server").click();
  await page.getByLabel("Config").fill(JSON.stringify({ mcpServers: { pantry: pantry(calzone), empty: {} } }));
  await button(page, "Add").click();
  await expect(region(page, "Left out")).toContainText("empty can't be added");
  await expect(reads(dialog(page))).toContainText("the server's own claim");
  await expect(reads(dialog(page)).getByRole("checkbox", { checked: true })).toHaveCount(2);
  await button(page, "Done").click();
  await expect(item(page, "pantry")).toContainText("Reads not confirmed");

  await page.getByRole("link", { name: "pantry" }).click();
  await reads(page).getByLabel("Takes a photo").uncheck();
  await reads(page).getByLabel("Says how long").check();
  await button(page, "Confirm").click();
  await expect(reads(page)).toContainText("2 of 6 tools confirmed");
  expect((await server(calzone, "pantry")).reads.sort()).toEqual(["pantry__key", "pantry__read"]);
  await calzone.ask("Look", [[key()], "Done."]);

  await page.reload();
  await button(page, "You confirmed 2 tools").click();
  await expect(reads(page).getByLabel("Takes a photo")).not.toBeChecked();
  await page.getByRole("link", { name: "All servers" }).click();
  await expect(item(page, "pantry")).not.toContainText("Reads not confirmed");
});

test("ticks that are changed while a server is added are saved with the dialog", async ({ page, calzone }) => {
  await page.goto(`${calzone.url}/settings/mcp`);
  await button(page, "Add a server").click();
  await page.getByLabel("Config").fill(JSON.stringify({ mcpServers: { pantry: pantry(calzone) } }));
  await button(page, "Add").click();
  await reads(page).getByLabel("Takes a photo").uncheck();
  await button(page, "Save").click();
  await expect(dialog(page)).toHaveCount(0);
  expect((await server(calzone, "pantry")).reads).toEqual(["pantry__read"]);
});

test("a server that is kept for skills is closed to the agent", async ({ page, calzone }) => {
  await addPantry(calzone);
  await page.goto(`${calzone.url}/settings/mcp/pantry`);
  await page.getByRole("switch", { name: "Keep for skills" }).click();
  await expect(page.getByRole("switch", { name: "Keep for skills" })).toBeChecked();
  await open(page, await calzone.ask("Look", [[key()], "I can't."]));
  await expect(button(messages(page), /^pantry__key.*(Denied|Failed)/)).toBeVisible();
});

test("a config is edited without its secret, and a refusal keeps the text", async ({ page, calzone }) => {
  await addPantry(calzone, { env: { PANTRY_API_KEY: "sk-0123456789abcdef" } });
  await page.goto(`${calzone.url}/settings/mcp/pantry`);
  await button(page, "Edit its config").click();
  const field = page.getByRole("textbox", { name: "Config" });
  const entry = await field.inputValue();
  expect(entry).not.toContain("sk-0123");
  const edited = JSON.stringify({ ...JSON.parse(entry), env: { ...JSON.parse(entry).env, SHELF: "top" } });
  await field.fill(edited.slice(0, -1));
  await button(page, "Save").click();
  await expect(dialog(page).getByRole("alert")).toBeVisible();
  await expect(field).toHaveValue(edited.slice(0, -1));
  await field.fill(edited);
  await button(page, "Save").click();
  await expect(dialog(page)).toContainText("Saved pantry");
  expect((await calzone.api("/mcp-servers/pantry/config")).entry).toContain("SHELF");
  await untilServer(calzone, "pantry", "connected");
  expect((await calzone.api("/tools/pantry__key/call", {})).output).toContain("19 characters");

  const bundled = (await calzone.api("/mcp-servers")).servers.find(({ source }) => source === "bundled");
  await page.goto(`${calzone.url}/settings/mcp/${bundled.id}`);
  await expect(page.getByText("only its skill calls it")).toBeVisible();
  await expect(button(page, "Edit its config")).toHaveCount(0);
});

test("a tool is tried, and shows its result or its error with the remedy", async ({ page, calzone }) => {
  calzone.write("Recipes/dough.md", "Flour and water");
  await addPantry(calzone, { env: { PANTRY_API_KEY: "sk-0123456789abcdef" } });
  await page.goto(`${calzone.url}/settings/mcp/pantry`);
  await button(page, "Try a tool").click();
  await expect(dialog(page)).toContainText("This really runs the tool");
  async function choose(name) {
    await button(dialog(page), /Tool$/).click();
    await page.getByRole("option", { name }).click();
  }
  await choose("key");
  await button(page, "Run it").click();
  await expect(region(page, "Result")).toContainText("19 characters");
  await choose("read");
  await expect(region(page, "Result")).toHaveCount(0);
  await page.getByRole("combobox", { name: "Path" }).fill(join(calzone.root, "Recipes/dough.md"));
  await button(page, "Run it").click();
  await expect(dialog(page).getByRole("alert")).toContainText("may not read");
  await button(page, "Give it read access").click();
  await expect(button(page, "Give access")).toBeEnabled();
});

test("allowing a tool in a thread settles its other cards, and holds for no other thread", async ({
  page,
  calzone,
}) => {
  await addPantry(calzone);
  const id = await calzone.ask("Look thrice", [[key(), key()], [key()], "Done."], "waiting");
  await open(page, id, "action");
  await expect(cards(page)).toHaveCount(2);
  await button(cards(page).first(), "Allow in this thread").click();
  await expect(page.getByText("Approved: Look thrice")).toBeVisible();
  await calzone.until(id, "done");
  expect((await server(calzone, "pantry")).switches).toEqual([]);
  await open(page, id);
  await button(messages(page), /^pantry__key/)
    .nth(1)
    .click();
  await expect(messages(page)).toContainText("allowed it in this thread");
  await calzone.ask("Look again", [[key()]], "waiting");
  await expect(box(page, "Action")).toContainText("1");
});

test("approving all passes over the cards that were settled meanwhile", async ({ page, calzone }) => {
  await addPantry(calzone);
  const id = await calzone.ask("Look", [[key(), key(), call("pantry__photo", {})], "Done."], "waiting");
  await open(page, id);
  await expect(cards(page)).toHaveCount(3);
  await button(page, "Approve all").click();
  const first = (await calzone.api(`/threads/${id}`)).approvals.find(({ tool }) => tool === "pantry__key");
  await calzone.api(`/approvals/${first.id}`, { decision: "approve", for_thread: true });
  await button(page, "Approve 3 requests").click();
  await expect(dialog(page)).toHaveCount(0);
  await calzone.until(id, "done");
});

for (const [kind, name] of Object.entries({ file: "Recipes/dough.md", folder: "Recipes" })) {
  test(`a ${kind} that a server was denied is given in two presses`, async ({ page, calzone }) => {
    calzone.write("Recipes/dough.md", "Flour and water");
    const path = join(calzone.root, name);
    await addPantry(calzone);
    await calzone.api("/mcp-servers/pantry/reads", { tools: ["read"] }, "PUT");
    await open(page, await calzone.ask("Read it", [[call("pantry__read", { path })], "I can't."]));
    await expect(button(messages(page), /^pantry__read.*Denied/)).toBeVisible();
    await expect(page.getByRole("group", { name: "Denial" })).toContainText(`may not read ${path}`);
    await button(page, "Give it read access").click();
    await expect(dialog(page)).toContainText(`read the ${kind} ${path}`);
    await expect(dialog(page)).toContainText("Its network goes off");
    await button(page, "Give access").click();
    await expect(dialog(page)).toHaveCount(0);
    await untilServer(calzone, "pantry", "connected");
    expect((await server(calzone, "pantry")).reach.network).toBe("off");
    const given = { arguments: { path: join(calzone.root, "Recipes/dough.md") } };
    expect((await calzone.api("/tools/pantry__read/call", given)).output).toContain("Flour and water");
  });
}
