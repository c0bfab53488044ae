import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { button, dialog, expect, gate, item, region, test } from "./harness";
import { get, guest, inspect, install, ledger, pack, plugin } from "./harness/plugins";

const WARNING = "can send your files out";

test.use({ variables: { BANK_TOKEN: "from-the-variable" } });

async function pick(page, picker, option) {
  await page.getByRole("button", { name: picker }).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

async function browse(page, scope, path) {
  await button(scope, "Browse").click();
  await page.getByLabel("Folder on the server").fill(path);
  await page.keyboard.press("Enter");
  await button(page, `Choose ${path.split("/").at(-1)}`).click();
  await expect(dialog(page)).toHaveCount(1);
}

test("a plugin shows what it wants, and gets only what is ticked", async ({ page, calzone, site }) => {
  await calzone.grant("notes", "write");
  await inspect(page, calzone, pack(calzone, ledger(site, { description: "<b>Trust</b> me\\u202E" })));
  await expect(dialog(page).locator("q").first()).toHaveText("<b>Trust</b> me‹U+202E›");
  await expect(region(page, "What it holds")).toContainText("It asks you before its own write runs");
  await expect(region(page, "What it imports")).toContainText("Sockets: always denied");
  await expect(dialog(page)).toContainText("no secret store");
  expect(await plugin(calzone, "ledger")).toBeUndefined();

  await pick(page, "Folder for books", "/local/notes");
  await expect(page.getByLabel("Let it change")).not.toBeChecked();
  await expect(page.getByLabel(`Reach ${site.host}`)).not.toBeChecked();
  await expect(dialog(page)).not.toContainText(WARNING);
  await page.getByLabel("Ask the model").uncheck();
  await button(page, "Install").click();
  await expect(region(page, "Access")).toContainText("May read /local/notes, as its books");
  expect((await plugin(calzone, "ledger")).reach).toMatchObject({
    folders: { notes: "read" },
    slots: { books: "notes" },
    hosts: [],
    tools: ["fetch__page"],
    model: false,
  });
});

test("a plugin gets memories and attachments only as they are ticked", async ({ page, calzone, site }) => {
  await inspect(page, calzone, pack(calzone, ledger(site, { more: 'memories = "write"\nattachments = true' })));
  const [read, change, attached] = ["Read your memories", "Change your memories", "Read the files attached"].map((it) =>
    page.getByLabel(it),
  );
  for (const tick of [read, change, attached]) await expect(tick).not.toBeChecked();
  await read.check();
  await expect(dialog(page)).toContainText("only once they are switched on");
  await page.getByLabel(`Reach ${site.host}`).check();
  await expect(dialog(page)).toContainText(WARNING);
  await button(page, "Install").click();
  await expect(region(page, "Access")).toContainText(/May read .*memories/);
  expect((await plugin(calzone, "ledger")).reach).toMatchObject({ memories: "read", attachments: false });

  await button(page, "Change its access").click();
  await change.check();
  await attached.check();
  await button(page, "Save").click();
  await expect(dialog(page)).toHaveCount(0);
  expect((await plugin(calzone, "ledger")).reach).toMatchObject({ memories: "write", attachments: true });
  await page.getByRole("button", { name: /^Revoke: .*attach/ }).click();
  await button(page, "Revoke").click();
  await expect(region(page, "Access").getByRole("list")).not.toContainText("attach");
  expect((await plugin(calzone, "ledger")).reach).toMatchObject({ memories: "write", attachments: false });
});

test("a step that fails after the install loses nothing, and can be finished", async ({ page, calzone, site }) => {
  calzone.write("Books/2025.csv", "flour,12");
  await inspect(page, calzone, pack(calzone, ledger(site)));
  await browse(page, page, join(calzone.root, "Books"));
  await page.getByLabel("Let it change").check();
  await page.getByLabel(`Reach ${site.host}`).check();
  await expect(dialog(page)).toContainText(WARNING);
  await page.getByRole("radio", { name: "Variable" }).click();
  await page.getByLabel("Environment variable").fill("BANK_TOKN");
  await button(page, "Install").click();
  await expect(dialog(page).getByRole("alert")).toContainText("BANK_TOKN");
  await expect(dialog(page)).toContainText("ledger is installed.");
  await expect(page.getByLabel("Let it change")).toBeChecked();

  await page.getByLabel("Environment variable").fill("BANK_TOKEN");
  await button(page, "Finish").click();
  await expect(region(page, "Secrets")).toContainText("Read from the variable BANK_TOKEN");
  expect((await calzone.api("/grants")).grants).toMatchObject([{ name: "Books", access: "write", to: "ledger" }]);
  const steps = [{ read: "/local/books/2025.csv" }, get(site)];
  expect((await calzone.api("/tools/ledger__insist/call", { arguments: { steps } })).output).toContain("flour,12");
  expect(site.requests[0].headers.authorization).toBe("Bearer from-the-variable");
});

test("a download shows its progress, and a wrong digest is refused", async ({ page, calzone, site }) => {
  const [bytes, rest] = [readFileSync(guest("plain")), gate()];
  site.answer = async (response) => {
    response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, 10_240));
    await rest;
    response.end(bytes.subarray(10_240));
  };
  await page.goto(`${calzone.url}/settings/plugins`);
  await button(page, "Install a plugin").click();
  await page.getByLabel("Source").fill(`http://${site.host}/plain.wasm`);
  await page.getByLabel("Digest").fill(`sha256:${"0".repeat(64)}`);
  await button(page, "Inspect").click();
  await expect(dialog(page)).toContainText("Downloading: 10 KiB of");
  rest.open();
  await expect(dialog(page).getByRole("alert")).toContainText("digest");
  await page.getByLabel("Digest").fill("");
  await button(page, "Inspect").click();
  await page.getByRole("button", { name: /can't be used/ }).click();
  await button(page, "Install").click();
  await expect(region(page, "Access")).toContainText("It has no access");
  for (const { reason } of (await plugin(calzone, "plain")).contents.skipped)
    await expect(region(page, "Tools and skills")).toContainText(reason);
});

test("what is installed is what was inspected, even if the source has changed", async ({ page, calzone, site }) => {
  await inspect(page, calzone, pack(calzone, ledger(site)));
  pack(calzone, ledger(site, { version: "6.6.6" }));
  // The server holds only the last one that it inspected.
  await calzone.api("/inspections", { source: guest("plain") });
  await button(page, "Install").click();
  await expect(dialog(page).getByRole("alert")).toContainText("digest");
  expect(await plugin(calzone, "ledger")).toBeUndefined();
});

test("a plugin with no manifest takes any reach, which can be changed later", async ({ page, calzone, site }) => {
  await calzone.grant("notes", "read");
  mkdirSync(join(calzone.root, "Own"));
  await inspect(page, calzone, guest("probe"));
  await pick(page, "Folder 1", "/local/notes");
  await expect(page.getByLabel("Let it change")).toBeDisabled();
  await browse(page, page.getByRole("group", { name: "Folder 2" }), join(calzone.root, "Own"));
  await page.getByLabel("Ask the model").check();
  await page.getByLabel("Hosts that it may reach").fill(`http://${site.host}/`);
  await button(page, "Install").click();
  await expect(dialog(page).getByRole("alert")).toContainText("is not a host");
  await page.getByLabel("Hosts that it may reach").fill(site.host);
  await button(page, "Finish").click();
  await expect(region(page, "Access").getByRole("listitem")).toHaveCount(4);

  await button(page, "Change its access").click();
  await page.getByRole("group", { name: "Folder 1" }).getByLabel("Let it change").check();
  await dialog(page).getByLabel(`Reach ${site.host}`).uncheck();
  await button(page, "Save").click();
  await expect(dialog(page)).toBeHidden();
  const { folders, hosts, model } = (await plugin(calzone, "probe")).reach;
  expect([folders, hosts, model]).toEqual([{ Own: "write", notes: "read" }, [], true]);

  await button(page, "Change its access").click();
  await pick(page, "Folder 1", "No folder");
  await button(page, "Save").click();
  await expect(dialog(page)).toBeHidden();
  expect((await calzone.api("/grants")).grants).toMatchObject([{ name: "notes" }]);
});

test("the reach dialog has a folder that the page has not heard of yet", async ({ page, calzone }) => {
  await install(calzone, guest("probe"));
  mkdirSync(join(calzone.root, "Own"));
  await page.goto(`${calzone.url}/settings/plugins/probe`);
  await expect(region(page, "Access")).toContainText("It has no access");
  await expect(button(page, "Change its access")).toBeEnabled();
  let isDeaf = true;
  await page.route("**/api/plugins", (route) => (isDeaf ? undefined : route.continue()));
  await calzone.api("/grants", { path: join(calzone.root, "Own"), access: "read", to: "probe" });
  await button(page, "Change its access").focus();
  isDeaf = false;
  await page.keyboard.press("Enter");
  await expect(page.getByRole("group", { name: "Folder 1" }).getByRole("paragraph").first()).toContainText("/Own");
});

test("a taken id leads to another id or to an update, which may wait for consent", async ({ page, calzone, site }) => {
  await install(calzone, pack(calzone, ledger(site)));
  const source = pack(calzone, ledger(site, { version: "2.0.0", more: 'skills = ["tidy"]' }));
  await inspect(page, calzone, source);
  await expect(button(page, "Install")).toBeDisabled();
  await page.getByLabel("Id", { exact: true }).fill("second");
  await button(page, "Install").click();
  await expect(page).toHaveURL(/plugins\/second$/);

  await inspect(page, calzone, source);
  await button(page, "Update ledger").click();
  await expect(region(page, "An update waits")).toContainText("to run the skill tidy");
  await button(page, "Drop it").click();
  await expect(region(page, "An update waits")).toBeHidden();
  expect((await plugin(calzone, "ledger")).manifest.version).toBe("1.0.0");

  await button(page, "Update").click();
  await button(dialog(page), "Update").click();
  await button(page, "Accept the update").click();
  await expect(region(page, "An update waits")).toBeHidden();
  expect(await plugin(calzone, "ledger")).toMatchObject({ manifest: { version: "2.0.0" }, reach: { skills: [] } });

  await button(page, "Remove ledger").click();
  await button(dialog(page), "Remove").click();
  await expect(page.getByRole("link", { name: "second" })).toBeVisible();
  await expect(page.getByRole("link", { name: "ledger" })).toBeHidden();
});

test("a watched plugin reloads, and says why it could not", async ({ page, calzone, site }) => {
  await install(calzone, pack(calzone, ledger(site)));
  await page.goto(`${calzone.url}/settings/plugins/ledger`);
  await page.getByRole("switch").click();
  await expect(page.getByRole("switch")).toBeChecked();
  await button(page, "Update").click();
  await button(dialog(page), "Update").click();
  await expect(page.getByText("ledger is up to date")).toBeVisible();
  calzone.write("ledger-source/calzone.toml", ledger(site, { version: "1.0.1" }));
  await expect(page.getByRole("main")).toContainText("1.0.1");
  calzone.write("ledger-source/calzone.toml", "id = ");
  await expect(page.getByRole("main").getByRole("alert")).toBeVisible();
});

test("a tool is switched everywhere, or within one skill", async ({ page, calzone }) => {
  await install(calzone, guest("probe"));
  await page.goto(`${calzone.url}/settings/plugins/probe`);
  const position = (name, to) => page.getByRole("radiogroup", { name, exact: true }).getByRole("radio", { name: to });
  await position("probe__read", "Off").click();
  await position("probe", "Ask").click();
  await button(page, "Switch read within one skill").click();
  await pick(page, /Skill$/, "probe");
  await position("Switch", "Allow").click();
  await button(page, "Save").click();
  await expect(position("probe__read within probe", "Allow")).toBeChecked();
  expect((await plugin(calzone, "probe")).switches).toMatchObject([
    { tool: "probe__read", mode: "off" },
    { tool: "probe", mode: "ask" },
    { tool: "probe__read", within: "probe", mode: "allow" },
  ]);
  await position("probe__read within probe", "Default").click();
  await expect(position("probe__read within probe", "Default")).toBeHidden();
  await expect(position("probe__read", "Off")).toBeChecked();
});

test("a secret is added, replaced and removed", async ({ page, calzone, site }) => {
  await install(calzone, guest("probe"));
  await page.goto(`${calzone.url}/settings/plugins/probe`);
  await button(page, "Add a secret").click();
  await page.getByLabel("Name", { exact: true }).fill("key");
  await page.getByLabel("Host").fill(site.host);
  await page.getByRole("radio", { name: "Variable" }).click();
  await page.getByLabel("Environment variable").fill("BANK_TOKEN");
  await button(page, "Save").click();
  await expect(region(page, "Secrets")).toContainText(`Sent only to ${site.host}, in the header Authorization`);

  calzone.write("key.txt", "from-the-file\n");
  await button(page, "Replace").click();
  await page.getByRole("radio", { name: "File" }).click();
  await page.getByLabel("File on the server").fill(join(calzone.root, "key.txt"));
  await button(page, "Save").click();
  await expect(region(page, "Secrets")).toContainText("Read from the file");
  await button(region(page, "Secrets"), "Remove").click();
  await button(dialog(page), "Remove").click();
  await expect(item(region(page, "Secrets"), "key")).toBeHidden();
});

test("with no secret store, a value is saved after a warning, and the browser keeps none of it", async ({
  page,
  calzone,
  site,
}) => {
  await install(calzone, pack(calzone, ledger(site)));
  await page.goto(`${calzone.url}/settings/plugins/ledger`);
  await button(page, "Set").click();
  await expect(dialog(page)).toContainText("no secret store");
  await dialog(page).locator("input[type=password]").fill("hunter2");
  const [request] = await Promise.all([page.waitForRequest("**/secrets/token"), button(page, "Save").click()]);
  expect(request.postDataJSON()).toEqual({ value: "hunter2" });
  await expect(region(page, "Secrets")).toContainText("Kept in plain text");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("hunter2");
});

test("a bundled plugin stays, and fetch can be given hosts", async ({ page, calzone, site }) => {
  await page.goto(`${calzone.url}/settings/plugins/tidy`);
  await expect(region(page, "Access")).toContainText("the agent's folders");
  await page.getByRole("link", { name: "All plugins" }).click();
  await page.getByRole("link", { name: "fetch" }).click();
  await expect(region(page, "Access")).toContainText("It has no access");
  await expect(page.getByRole("button", { name: /^(Update|Remove)/ })).toHaveCount(0);
  await button(page, "Choose its hosts").click();
  await page.getByLabel("Other hosts").fill(site.host);
  await button(page, "Save").click();
  await expect(region(page, "Access")).toContainText(`May reach ${site.host}`);
  const { output } = await calzone.api("/tools/fetch__page/call", { arguments: { url: `http://${site.host}/` } });
  expect(output).toContain("Fresh from the site");
});
