import { join } from "node:path";
import { button, dialog, expect, item, region, test } from "./harness";
import { inspect, plugin } from "./harness/plugins";
import { addPantry, addStocktaker, larder, mill, pantry, runSkill, server, untilServer } from "./harness/servers";

const NO_STORE = "kept in plain text";
const WARNING = "can send your files out";

const radio = (scope, name) => scope.getByRole("radio", { name, exact: true });
const group = (scope, name) => scope.getByRole("group", { name, exact: true });
const title = (page, id) => page.getByRole("heading", { name: id, level: 3 });

async function save(page, verb = "Save") {
  await button(dialog(page), verb).click();
  await expect(dialog(page)).toHaveCount(0);
}

async function paste(page, calzone, config) {
  await page.goto(`${calzone.url}/settings/mcp`);
  await button(page, "Add a server").click();
  await expect(dialog(page)).toContainText(NO_STORE);
  await page.getByLabel("Config").fill(config);
  await button(page, "Add").click();
}

test("a pasted server loses its secret, and gets only the paths that are ticked", async ({ page, calzone }) => {
  for (const path of ["Recipes/dough.md", "Private/diary.md", "login.json"]) calzone.write(path, "Flour and water");
  const [recipes, hidden, login] = ["Recipes", "Private", "login.json"].map((it) => join(calzone.root, it));
  const env = { PANTRY_API_KEY: "sk-0123456789abcdef", LOGIN_FILE: login };
  const config = JSON.stringify({
    mcpServers: { pantry: pantry(calzone, { args: [recipes, hidden, calzone.root], env }) },
  });
  await paste(page, calzone, config.slice(0, -1));
  await expect(dialog(page).getByRole("alert")).toBeVisible();
  await page.getByLabel("Config").press("ControlOrMeta+End");
  await page.keyboard.type("}");
  await button(page, "Add").click();

  await expect(dialog(page)).toContainText("PANTRY_API_KEY");
  await expect(group(page, calzone.root).getByRole("checkbox")).toBeDisabled();
  await expect(group(page, calzone.root)).toContainText("data folder");
  await expect(dialog(page).getByRole("group").getByRole("checkbox", { checked: true })).toHaveCount(0);
  await expect(dialog(page)).toContainText("hidden patterns don't hold");
  await group(page, recipes).getByRole("checkbox").check();
  await radio(group(page, recipes), "Write").click();
  await group(page, login).getByRole("checkbox").check();
  await expect(radio(page, "Off")).toBeChecked();
  await radio(page, "Open").click();
  await expect(dialog(page)).toContainText(WARNING);
  await radio(page, "Off").click();
  await expect(dialog(page)).not.toContainText(WARNING);
  await save(page);
  const reach = { folders: { Recipes: "write" }, files: { [login]: "read" }, network: "off", network_is_chosen: true };
  expect((await server(calzone, "pantry")).reach).toEqual(reach);
  await untilServer(calzone, "pantry", "connected");
  const { output } = await calzone.api("/tools/pantry__read/call", { arguments: { path: `${recipes}/dough.md` } });
  expect(output).toContain("Flour and water");
  expect(await page.evaluate(() => JSON.stringify(localStorage) + document.body.innerText)).not.toContain("sk-0123");

  await page.goto(`${calzone.url}/settings/access`);
  await region(page, "pantry").getByRole("link", { name: "pantry" }).click();
  await button(page, "Change its access").click();
  await group(page, recipes).getByRole("checkbox").uncheck();
  await save(page);
  await expect(region(page, "Access")).not.toContainText(recipes);
  expect((await calzone.api("/grants")).grants).toEqual([]);
});

test("a server is replaced only when the user says so, and then removed", async ({ page, calzone }) => {
  await addPantry(calzone);
  await paste(page, calzone, JSON.stringify({ mcpServers: { pantry: pantry(calzone, { args: ["--second"] }) } }));
  await page.getByRole("radiogroup", { name: "pantry" }).getByRole("radio", { name: "Replace mine" }).click();
  await button(dialog(page), "Add").click();
  await dialog(page).getByRole("link", { name: "pantry" }).click();
  await expect(page.getByText("--second")).toBeVisible();
  await button(page, "Remove pantry").click();
  await save(page, "Remove");
  await expect(page.getByRole("list", { name: "MCP servers" })).not.toContainText("pantry");
  expect(await server(calzone, "pantry")).toBeUndefined();
});

test("a server's page has its switches, log and skills, and gives a granted folder", async ({ page, calzone }) => {
  await addStocktaker(calzone);
  await calzone.grant("notes", "ask");
  await calzone.api("/tools/pantry__pay/switch", { mode: "off", within: "stocktaker" }, "PUT");
  await page.goto(`${calzone.url}/settings/mcp/pantry`);
  await expect(region(page, "Log")).toContainText("The pantry is open.");
  await expect(page.getByRole("link", { name: "stocktaker" })).toBeVisible();
  await button(page, "Remove the switch of pay within stocktaker").click();
  await radio(item(page, "All of its tools"), "Ask").click();
  await radio(item(page, "Reads a recipe."), "Allow").click();
  const switches = async () => (await server(calzone, "pantry")).switches.map((it) => `${it.tool} ${it.mode}`).sort();
  await expect.poll(switches).toEqual(["pantry__* ask", "pantry__read allow"]);

  await button(page, "Change its access").click();
  await page.getByRole("button", { name: "Granted folders" }).click();
  await page.getByRole("option", { name: "/local/notes" }).click();
  await expect(dialog(page)).toContainText("its grant asks, so it is read-only here");
  await button(page, "Add a file").click();
  await page.getByLabel("Its absolute path").fill(join(calzone.root, "absent.json"));
  await page.keyboard.press("Enter");
  await button(page, "Save").click();
  await expect(dialog(page).getByRole("alert")).toContainText("it is not a file on the server");
  await page.getByRole("checkbox", { name: "absent.json" }).uncheck();
  await save(page);
  await expect(region(page, "Access")).toContainText(`May read ${join(calzone.root, "notes")}`);

  await page.getByRole("switch", { name: "pantry is on" }).click();
  await expect(title(page, "pantry")).toContainText("Off");
  await page.getByRole("switch", { name: "pantry is on" }).click();
  await button(page, "Reconnect").click();
  await expect(title(page, "pantry")).toContainText("Connected");
});

test.describe(() => {
  test.use({ variables: { KEY_OF_THE_SHOP: "nine-char" } });

  test("a variable is set to a value or taken from the environment", async ({ page, calzone }) => {
    const config = { mcpServers: { pantry: pantry(calzone, { env: { PANTRY_API_KEY: "${SHOP}" } }) } };
    await calzone.api("/mcp-servers", { config });
    async function keyLength() {
      await untilServer(calzone, "pantry", "connected");
      return (await calzone.api("/tools/pantry__key/call", {})).output;
    }
    await page.goto(`${calzone.url}/settings/mcp`);
    const remedy = page.getByRole("link", { name: "Set the variable" });
    await item(page, "It needs a value for SHOP").locator(remedy).click();
    await expect(page).toHaveURL(`${calzone.url}/settings/mcp/pantry`);
    // The remedy leads to this very screen, so it has no link here.
    await expect(page.getByRole("alert")).toHaveText(/It needs a value for SHOP\. Set it\.\s*$/);
    await expect(remedy).toHaveCount(0);
    await button(page, "Set SHOP").click();
    await expect(dialog(page)).toContainText(NO_STORE);
    await page.getByLabel("Value").fill("twelve-chars");
    await save(page);
    expect(await keyLength()).toContain("12 characters");
    await button(page, "Replace SHOP").click();
    await expect(page.getByLabel("Value")).toHaveValue("");
    await radio(page, "The environment").click();
    await page.getByLabel("Environment variable").fill("KEY_OF_THE_SHOP");
    await save(page);
    await expect(region(page, "Variables")).toContainText("Read from the variable KEY_OF_THE_SHOP");
    expect(await keyLength()).toContain("9 characters");
  });
});

test.describe("where nothing can be confined", () => {
  test.use({ variables: { CALZONE_CONFINEMENT: "off" } });

  test("only the ticked servers are trusted, and the trust can be taken back", async ({ page, calzone }) => {
    const mcpServers = Object.fromEntries(["one", "two", "three"].map((id) => [id, pantry(calzone, { args: [id] })]));
    await calzone.api("/mcp-servers", { config: { mcpServers } });
    await page.goto(`${calzone.url}/settings/mcp`);
    await expect(page.getByText((await calzone.api("/mcp-servers")).confinement.text).first()).toBeVisible();
    const waiting = region(page, "Servers that need your trust");
    await expect(waiting).toContainText("server.mjs three");
    for (const id of ["one", "two"]) await waiting.getByLabel(id, { exact: true }).check();
    await button(page, "Trust 2 servers").click();
    for (const id of ["one", "two"]) await untilServer(calzone, id, "connected");
    expect((await server(calzone, "three")).state).toBe("needs-trust");
    await button(page, "Confine again: two").click();
    await expect(waiting.getByLabel("two", { exact: true })).not.toBeChecked();

    await page.goto(`${calzone.url}/settings/mcp/three`);
    await button(page, "Change its access").click();
    await expect(dialog(page)).toContainText("None of this holds");
    await expect(radio(page, "Named hosts")).toHaveCount(0);
  });
});

test("a remote server is signed in to by a link, limited to its host, and signed out of", async ({
  page,
  calzone,
  site,
}) => {
  await calzone.api("/mcp-servers", { config: { mcpServers: { mill: mill(site) } } });
  await page.goto(`${calzone.url}/settings/mcp/mill`);
  await button(page, "Sign in").click();
  await expect(dialog(page)).toContainText(NO_STORE);
  await button(page, "Continue").click();
  const link = page.getByRole("link", { name: "Open the sign-in page" });
  await expect(link).toHaveAttribute("target", "_blank");
  expect(await (await fetch(await link.getAttribute("href"))).text()).toContain("signed in to mill");
  await expect(dialog(page)).toContainText("mill is connected");
  await expect(region(dialog(page), "Which tools only read")).toContainText("This server suggests none.");
  await dialog(page).getByLabel("Grinds wheat.").check();
  await save(page);
  expect((await server(calzone, "mill")).reads).toHaveLength(1);
  await expect(region(page, "Tools")).toContainText("Grinds wheat.");

  await button(page, "Change its access").click();
  await radio(page, "Named hosts").click();
  await page.getByLabel("Hosts that it may reach").fill(site.host);
  await save(page);
  await expect(region(page, "Access")).toContainText(`May reach ${site.host}`);
  await button(page, "Sign out").click();
  await save(page, "Sign out");
  await expect(title(page, "mill")).toContainText("Needs a sign-in");
});

test("a Claude Code plugin shows its parts, and its server starts with no network", async ({ page, calzone }) => {
  await addPantry(calzone);
  await inspect(page, calzone, larder(calzone));
  const holds = region(page, "What it holds");
  await expect(holds).toContainText("It holds 1 skill and 1 MCP server");
  await expect(holds).toContainText("server.mjs");
  await expect(holds.getByRole("list", { name: "What is left out" })).toContainText("hooks");
  await expect(region(page, "What it imports")).toHaveCount(0);
  await expect(page.getByLabel("Reload it whenever")).toHaveCount(0);
  await page.getByLabel("Call pantry__*").check();
  await save(page, "Install");
  expect((await plugin(calzone, "larder")).reach.tools).toEqual(["pantry__*"]);
  await runSkill(calzone, "restock", "What is low?", ["Flour."], "done");
  await expect(page.getByText("Watch its source")).toHaveCount(0);
  await page.getByRole("link", { name: "shelves" }).click();
  await expect(region(page, "Access")).toContainText("Has no network");
  await button(page, "Change its access").click();
  await radio(page, "Open").click();
  await save(page);
  await expect(region(page, "Access")).toContainText("May reach any host");
});

test("granting a server a folder warns of a leak only if its network would stay on", async ({ page, calzone }) => {
  await addPantry(calzone);
  await page.goto(`${calzone.url}/settings/files`);
  await button(page, "Grant a folder").click();
  await dialog(page).getByRole("button", { name: "The agent" }).click();
  await page.getByRole("option", { name: "the MCP server pantry" }).click();
  await expect(dialog(page)).toContainText("hidden patterns don't hold");
  await expect(dialog(page)).not.toContainText(WARNING);
  await calzone.api("/mcp-servers/pantry/reach", { folders: {}, files: {}, network: "open" }, "PUT");
  await expect(dialog(page)).toContainText(WARNING);
});

test("a skill and MCP clients are granted folders of their own, which Access lists", async ({ page, calzone }) => {
  calzone.write("Shared/a.md", "");
  await page.goto(`${calzone.url}/settings/files`);
  for (const name of ["the skill guide", "the clients of calzone mcp serve"]) {
    await button(page, "Grant a folder").click();
    await page.getByLabel("Folder on the server").fill(join(calzone.root, "Shared"));
    await dialog(page).getByRole("button", { name: "The agent" }).click();
    await page.getByRole("option", { name }).click();
    await save(page, "Grant Shared");
  }
  await page.goto(`${calzone.url}/settings/access`);
  await expect(region(page, "guide").getByRole("link")).toHaveAttribute("href", "/settings/skills/guide");
  await region(page, "mcp-client").getByRole("button", { name: "Revoke" }).click();
  await save(page, "Revoke");
  expect((await calzone.api("/grants")).grants).toMatchObject([{ to: "guide" }]);
});
