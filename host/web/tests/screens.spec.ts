/** Every screen, at two sizes and in both themes: axe checks it, and its picture goes to test-results/screens. */

import axe from "axe-core";
import {
  button,
  call,
  cards,
  dialog,
  expect,
  gate,
  item,
  messages,
  open,
  PHONE,
  plan,
  region,
  row,
  rows,
  test,
  usage,
} from "./harness";
import { deliver, lastThread, runNow, schedule, webhook } from "./harness/automations";
import { bakery } from "./harness/bakery";
import { attach, pdf, picture, text } from "./harness/files";
import { get, guest, inspect, install, ledger, pack } from "./harness/plugins";
import { addStocktaker, larder, mill, pantry, PHOTO_TURN, runSkill, untilServer, writeSkill } from "./harness/servers";
import { age, failSignIns, lockUnderRun, restoreUnderway, writeOldLog } from "./harness/upkeep";

async function look(page, name) {
  const size = page.viewportSize().width < 760 ? "phone" : "desktop";
  await page.mouse.move(0, 0);
  // On a touch screen, React Aria hides a dialog whose field has the focus while it waits for a keyboard.
  for (const it of await page.locator(".backdrop, .modal, .popover").all()) await expect(it).toHaveCSS("opacity", "1");
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    // What React Aria has announced of a button lingers there for seconds after that button has gone.
    const { violations } = await page.evaluate("axe.run({ exclude: '[data-live-announcer]' })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect
      .soft(
        serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
        name,
      )
      .toEqual([]);
    await page.screenshot({ path: `test-results/screens/${name}-${size}-${colorScheme}.png`, caret: "initial" });
  }
  const tooWide = await page.evaluate(() =>
    [...document.querySelectorAll("html, .scroller, .dialog")]
      .filter((it) => it.scrollWidth > it.clientWidth)
      .map((it) => it.className),
  );
  expect.soft(tooWide, name).toEqual([]);
}

for (const [size, device] of Object.entries({ desktop: {}, phone: PHONE })) {
  test.describe(size, () => {
    test.use(device);

    test("the inbox and its threads", async ({ page, calzone }) => {
      const threads = await bakery(calzone);
      await expect(rows(page).first()).toContainText("second oven");
      await look(page, "inbox");
      await page.getByRole("searchbox").fill("flour");
      await expect(rows(page)).toHaveCount(2);
      await look(page, "search");
      await page.getByRole("searchbox").fill("");
      await button(page, "List options").click();
      await page.getByRole("menuitem", { name: "Select threads" }).click();
      await row(page, "rota").click();
      await look(page, "selection");
      await button(page, "Delete").click();
      await look(page, "delete");

      await open(page, threads.edit);
      await expect(button(page, "Approve")).toBeEnabled();
      await look(page, "approval");
      await button(page, "Edit").click();
      await look(page, "approval-edit");
      await open(page, threads.tidy, "action");
      await expect(cards(page).getByRole("table")).toBeVisible();
      await look(page, "plan");
      await button(page, "Edit").click();
      await look(page, "plan-edit");
      await open(page, threads.question, "action");
      await look(page, "question");
      await open(page, threads.failed);
      await look(page, "failed");
      await open(page, threads.running);
      await page.getByRole("textbox", { name: "Reply" }).fill("Include the delivery times");
      await button(page, "Queue").click();
      await expect(messages(page)).toContainText("Queued");
      await look(page, "running");

      await open(page, threads.report, "unread");
      await expect(messages(page).locator(".hljs-keyword").first()).toBeVisible();
      await look(page, "report");
      await messages(page)
        .getByRole("button", { name: /^week-51.csv/ })
        .click();
      await expect(dialog(page).getByRole("table")).toBeVisible();
      await look(page, "preview");
      await button(page, "Close").click();
      await button(page, "Reasoning").click();
      await messages(page)
        .getByRole("button", { name: /^Script/ })
        .click();
      await look(page, "tool-card");
      await button(page, "Activity").click();
      await expect(page.getByRole("treegrid").getByRole("row")).toHaveCount(2);
      await look(page, "activity");
    });

    test("settings and dialogs", async ({ page, calzone }) => {
      await calzone.grant("notes", "ask");
      await calzone.grant("Documents/Invoices", "read");
      await calzone.ask("Say hello", ["Hello."]);
      const visit = async (path, words) => {
        await page.goto(calzone.url + path);
        await expect(page.getByText(words).filter({ visible: true }).first()).toBeVisible();
      };
      await visit("/action", "Nothing needs you");
      await look(page, "empty");
      await page.keyboard.press("Control+k");
      await look(page, "palette");
      await visit("/all/new", "openai:scripted");
      await look(page, "new-task");
      await page.getByRole("button", { name: "Hand it to" }).click();
      await page.getByRole("option", { name: "Skill: tidy" }).click();
      await look(page, "skill-form");
      await page.keyboard.press("?");
      await expect(dialog(page)).toContainText("Next thread");
      await look(page, "shortcuts");
      await visit("/settings", "The folders that agents may reach");
      await look(page, "settings");
      await visit("/settings/files", "/local/notes");
      await look(page, "files");
      await button(page, "Grant a folder").click();
      await expect(dialog(page)).toContainText("Documents");
      await look(page, "folder-picker");
      await visit("/settings/general", "Single-key shortcuts");
      await look(page, "general");
      await visit("/settings/devices", "Signed in");
      await button(page, "Make a link").click();
      await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
      await look(page, "devices");
      await visit("/all", "Say hello");
      await calzone.kill();
      await expect(page.getByRole("alert")).toBeVisible();
      await look(page, "away");
    });

    test("providers", async ({ page, calzone }) => {
      calzone.model.names = [
        "scripted",
        ...Array.from({ length: 300 }, (_, at) => `maker/a-long-named-model-${at}-instruct`),
      ];
      await calzone.api("/providers/openrouter", { fields: { api_key: "sk-or-0123456789abcdef" } }, "PUT");
      await page.goto(`${calzone.url}/settings/providers`);
      await expect(item(page, "OpenRouter")).toContainText("301 models");
      await look(page, "providers");
      await page.getByRole("button", { name: "Default model" }).click();
      await look(page, "model-picker");
      await page.goto(`${calzone.url}/settings/providers/openrouter`);
      calzone.model.script(401, "OK");
      await button(page, "Test").click();
      await expect(region(page, "Test").getByRole("alert")).toBeVisible();
      await look(page, "provider");
      await button(page, "Test").click();
      await expect(region(page, "Test")).toContainText("It works");
      await region(page, "Test").evaluate((it) => it.scrollIntoView());
      await look(page, "provider-models");
      await page.goto(`${calzone.url}/settings/providers/bedrock`);
      await button(page, "Advanced").click();
      await look(page, "provider-advanced");
    });

    test("instructions, memories, budgets and prices", async ({ page, calzone }) => {
      await calzone.ask("Say hello", [["Hello.", usage(420_000, 9000)]]);
      const instructions = "I run a bakery in Leeds.\nAnswer briefly, and give amounts in pounds.";
      await calzone.api("/settings", { instructions, day_budget: { tokens: 500_000, dollars: 5 } }, "PATCH");
      await page.goto(`${calzone.url}/settings/instructions`);
      await expect(page.getByLabel("Standing instructions")).toHaveValue(instructions);
      await look(page, "instructions");
      await page.goto(`${calzone.url}/settings/budgets`);
      await expect(region(page, "Today")).toBeVisible();
      await look(page, "budgets");
      await calzone.api("/prices", { model: "openai:scripted", input: 0.15, output: 0.6, window: 128_000 }, "PUT");
      await page.goto(`${calzone.url}/settings/prices`);
      await expect(page.getByRole("table")).toBeVisible();
      await look(page, "prices");
      await button(page, "Edit openai:scripted").click();
      await expect(dialog(page).getByLabel("Input")).toHaveValue("0.15");
      await look(page, "price-editor");
      await button(page, "Cancel").click();

      const write = (name, text, version = null) => calzone.api("/memories/file", { name, text, version }, "PUT");
      await write("people/ada.md", "# Ada, who keeps the books\nWorks on Tuesdays.");
      const { version } = await write("suppliers.md", "# Suppliers\nThe mill delivers on Mondays.");
      await page.goto(`${calzone.url}/settings/memories`);
      await page.getByRole("switch").click();
      await expect(page.getByRole("switch")).toBeChecked();
      await look(page, "memories");
      await button(page, "Edit suppliers.md").click();
      await dialog(page).getByLabel("Text").fill("# Suppliers\nThe mill delivers on Mondays and Thursdays.");
      await look(page, "memory");
      await write(
        "suppliers.md",
        "# Suppliers\nThe mill delivers on Mondays.\nThe dairy is closed in August.",
        version,
      );
      await button(page, "Save").click();
      await expect(button(page, "Keep both")).toBeVisible();
      await look(page, "memory-conflict");
    });

    test("long runs and attachments", async ({ page, calzone }) => {
      await open(page, await calzone.outgrowContext("They chose **chestnuts**, rye and leeks for the winter menu."));
      await button(page, "Earlier turns were summarised").click();
      await look(page, "summary");
      await page.getByRole("button", { name: / tokens · / }).click();
      await look(page, "thread-spending");

      await calzone.api("/prices", { model: "openai:scripted", input: 3, output: 15, window: 200_000 }, "PUT");
      await page.goto(`${calzone.url}/all/new`);
      await page.getByRole("textbox", { name: "Task" }).fill("Compare these quotes for a second oven");
      const files = [
        picture("kitchen.png"),
        pdf("Quote from Forno Rosso, December.pdf", "4,200"),
        text("sizes.csv", "a,b\n1,2"),
      ];
      await attach(page, ...files, text("notes.txt", ""));
      await expect(page.getByRole("alert")).toBeVisible();
      await expect(page.getByText("Uploading…")).toHaveCount(0);
      await look(page, "attaching");
      const steps = [
        "Read the quotes",
        "Check that each oven fits the kitchen, with its flue and its door open",
        "Recommend one",
      ];
      calzone.model.script([plan(steps, 1), usage(61_000, 300)], ["The first is too deep for", gate()]);
      await button(page, "Start").click();
      await expect(messages(page)).toContainText("too deep");
      await look(page, "attached");
      await region(page, "Plan").getByRole("button").click();
      await attach(page, text("third-quote.txt", "3,900"));
      await look(page, "checklist");

      calzone.model.isDown = true;
      await open(page, await calzone.ask("Translate the menu", [], "sleeping"));
      await expect(region(page, "Outage")).toBeVisible();
      await look(page, "outage");
      await button(page, "Stop").click();
      await expect(messages(page)).toContainText("Stopped");
      calzone.model.isDown = false;
      await calzone.api("/settings", { run_budget: { dollars: 0.25 } }, "PATCH");
      await open(page, await calzone.ask("Read every invoice", [[plan(steps, 0), usage(90_000, 300)]], "waiting"));
      await expect(button(page, "Go on")).toBeEnabled();
      await look(page, "budget-card");
      await page.goto(`${calzone.url}/all`);
      await expect(rows(page).first()).toContainText("0 of 3");
      await look(page, "inbox-plans");
    });

    test("plugins", async ({ page, calzone, site }) => {
      await calzone.grant("notes", "write");
      await inspect(page, calzone, pack(calzone, ledger(site)));
      await look(page, "install");
      await page.getByRole("button", { name: "Folder for books" }).click();
      await page.getByRole("option", { name: "/local/notes" }).click();
      await page.getByLabel(`Reach ${site.host}`).check();
      await page.getByRole("group", { name: "Slot books" }).evaluate((it) => it.scrollIntoView({ block: "center" }));
      await look(page, "install-wants");
      await page.getByLabel("Environment variable").fill("NOT_THERE");
      await button(page, "Install").click();
      await expect(button(page, "Finish")).toBeEnabled();
      await expect(dialog(page).getByRole("alert")).toBeVisible();
      await button(page, "Finish").scrollIntoViewIfNeeded();
      await look(page, "install-failed");
      await button(page, "Finish later").click();

      await install(calzone, guest("plain"));
      await calzone.api("/tools/ledger__write/switch", { mode: "ask", within: "tidy" }, "PUT");
      const wider = pack(calzone, ledger(site, { version: "2.0.0", more: 'skills = ["tidy"]' }));
      await inspect(page, calzone, wider);
      await look(page, "install-taken");
      await button(page, "Update ledger").click();
      await expect(region(page, "An update waits")).toBeVisible();
      await look(page, "plugin");
      await region(page, "Secrets").evaluate((it) => it.scrollIntoView());
      await look(page, "plugin-switches");
      await page.goto(`${calzone.url}/settings/plugins`);
      await expect(page.getByText("Update waits")).toBeVisible();
      await look(page, "plugins");
      await button(page, "Install a plugin").click();
      await look(page, "install-source");
      await page.goto(`${calzone.url}/settings/plugins/plain`);
      await page.getByRole("button", { name: /can't be used/ }).click();
      await look(page, "plugin-plain");
      await button(page, "Add a secret").click();
      await expect(page.getByLabel("Environment variable")).toBeVisible();
      await look(page, "secret");
      await button(page, "Cancel").click();
      await button(page, "Change its reach").click();
      await page.getByLabel("Change your memories").check();
      await look(page, "reach");
    });

    test("specialists and their cards", async ({ page, calzone, site }) => {
      // A question from a server of this revision doesn't name its call, so only one call is open at a time.
      async function stop() {
        await button(page, "Stop").click();
        await expect(messages(page)).toContainText("Stopped");
      }
      await addStocktaker(calzone);
      const task = call("task", { subagent_type: "stocktaker", description: "See whether we need flour" });
      const turns = [[task], PHOTO_TURN, ["Two sacks are left. I'll count the rest.", call("pantry__count", {})]];
      await open(page, await calzone.ask("Get ready for the weekend", turns, "running"));
      await page.getByRole("button", { name: /^stocktaker.*Counting/ }).click();
      await page.getByRole("button", { name: /^pantry__photo/ }).click();
      await messages(page).locator("img").scrollIntoViewIfNeeded();
      await look(page, "specialist");
      await stop();

      calzone.write(".calzone/skills/stocktaker/weigh.sh", "echo 12 kg\n");
      await calzone.api("/tools/pantry__read/switch", { mode: "ask" }, "PUT");
      const asks = {
        inquiry: call("pantry__order", {}),
        "inquiry-page": call("pantry__pay", { url: `http://${site.host}/pay?order=7&amount=48.20` }),
        "server-card": call("pantry__read", { path: "/recipes/dough.md" }),
        "script-card": call("run_script", { script: "/skills/stocktaker/weigh.sh", args: ["flour"] }),
      };
      for (const [name, ask] of Object.entries(asks)) {
        await open(page, await runSkill(calzone, "stocktaker", "Order more flour", [[ask]], "waiting"));
        await expect(cards(page).locator(".primary")).toBeEnabled();
        await look(page, name);
        await stop();
      }
    });

    test("skills", async ({ page, calzone }) => {
      await addStocktaker(calzone);
      const rules = 'interruptOn:\n  "mcp:pantry:order": { allowedDecisions: [approve] }';
      const tools = "tools:\n  - mcp:pantry:order\n  - mcp:mail:send";
      writeSkill(calzone, "buyer", `description: Orders flour from the mill.\nmodel: sonnet\n${tools}\n${rules}`);
      await page.goto(`${calzone.url}/settings/skills`);
      await expect(page.getByRole("link", { name: "buyer" })).toBeVisible();
      await look(page, "skills");
      await button(page, "Draft with the model").click();
      await look(page, "skill-wish");
      await button(page, "Cancel").click();
      const buffer = Buffer.from("---\ndescription: Adds up takings.\ntools: [builtin:eval]\n---\nAdd them up.");
      await page.locator("[type=file]").setInputFiles({ name: "adder.md", mimeType: "text/markdown", buffer });
      await expect(region(page, "adder")).toBeVisible();
      await look(page, "skill-imported");
      await button(page, "Done").click();
      await page.getByRole("link", { name: "buyer" }).click();
      await expect(region(page, "Instructions")).toBeVisible();
      await look(page, "skill");
      await button(page, "Edit").click();
      await expect(region(page, "Approvals")).toBeVisible();
      await look(page, "skill-editor");
      await page.getByRole("button", { name: "MCP server pantry" }).click();
      await region(page, "Tools").evaluate((it) => it.scrollIntoView());
      await look(page, "skill-pickers");
      await page.getByRole("radio", { name: "Text" }).click();
      await look(page, "skill-text");
      await page.goto(`${calzone.url}/settings/skills/stocktaker`);
      await button(page, "Run").click();
      await expect(page.getByPlaceholder("for stocktaker")).toBeVisible();
      await look(page, "specialist-task");
    });

    test("MCP servers", async ({ page, calzone, site }) => {
      calzone.write("Recipes/dough.md", "");
      const ovens = { command: "docker", args: ["run", "-i", "--rm", "example/ovens"] };
      await calzone.api("/mcp-servers", { config: { mcpServers: { ovens, mill: mill(site) } } });
      const own = { args: [`${calzone.root}/Recipes`, calzone.root], env: { PANTRY_API_KEY: "sk-0123456789abcdef" } };
      await page.goto(`${calzone.url}/settings/mcp`);
      await button(page, "Add a server").click();
      await look(page, "server-add");
      await page.getByLabel("Config").fill(JSON.stringify({ mcpServers: { pantry: pantry(calzone, own) } }));
      await button(page, "Add").click();
      await page.getByRole("checkbox", { name: "Recipes" }).check();
      await look(page, "server-added");
      await button(page, "Save").click();
      await expect(dialog(page)).toHaveCount(0);
      await untilServer(calzone, "pantry", "connected");
      await look(page, "servers");
      await calzone.api("/tools/pantry__key/switch", { mode: "allow", within: "pantry" }, "PUT");
      await page.goto(`${calzone.url}/settings/mcp/pantry`);
      await expect(region(page, "Log")).toContainText("open");
      await look(page, "server");
      await region(page, "Tools").evaluate((it) => it.scrollIntoView());
      await look(page, "server-tools");
      await button(page, "Change its reach").click();
      await look(page, "server-reach");
      await page.goto(`${calzone.url}/settings/mcp/mill`);
      await button(page, "Sign in").click();
      await button(page, "Continue").click();
      await expect(dialog(page).getByRole("link")).toBeVisible();
      await look(page, "server-sign-in");
      await inspect(page, calzone, larder(calzone));
      await look(page, "bundle-install");
      await button(page, "Install").click();
      await expect(page.getByRole("link", { name: "shelves" })).toBeVisible();
      await look(page, "bundle");
    });

    test("access and changes", async ({ page, calzone, site }) => {
      await calzone.grant("notes", "write", { "menu.md": "Calzone 11\nMarinara 7\n", "old.md": "Old", "a.md": "A" });
      await install(calzone, pack(calzone, ledger(site)));
      await calzone.api("/rules", { ...(await calzone.api("/rules")), expiry_seconds: 7200 }, "PUT");
      const reason = "The invoices that you asked about are there.";
      const steps = [{ read: "/local/books/2025.csv" }, get(site)];
      const id = await calzone.ask(
        "Bring the menu up to date",
        [
          [call("ledger__read", { steps }), call("read_file", { file_path: "/local/notes/.env" })],
          [
            call("edit_file", { file_path: "/local/notes/menu.md", old_string: "11", new_string: "12" }),
            call("write_file", { file_path: "/local/notes/winter.md", content: "Chestnut calzone\n" }),
            call("move", { from: "/local/notes/a.md", to: "/local/notes/archive/a.md" }),
            call("delete", { file_path: "/local/notes/old.md" }),
          ],
          "The menu is up to date, but I could not check the books.",
        ],
        "done",
      );
      await open(page, id);
      await region(page, "Denied").scrollIntoViewIfNeeded();
      await look(page, "denials");
      await button(page, "Changes").click();
      await item(dialog(page), "menu.md").getByRole("button").click();
      await expect(dialog(page).getByRole("figure")).toBeVisible();
      await look(page, "changes");
      calzone.write("notes/winter.md", "Mine");
      await button(page, "Undo all").click();
      await button(page, "Undo").click();
      await expect(button(page, "Undo the rest")).toBeVisible();
      await look(page, "undo");

      calzone.write("Invoices/1.txt", "");
      const asks = [call("request_access", { path: "~/Invoices", reason }), call("ledger__write", { steps: [] })];
      await open(page, await calzone.ask("Check the invoices", [asks], "waiting"));
      await expect(button(page, "Always")).toBeEnabled();
      await look(page, "access-card");
      await button(page, "For this thread").click();
      await expect(button(page, "Always")).toBeHidden();
      await expect(button(page, "Always allow")).toBeEnabled();
      await look(page, "switch-card");
      await calzone.api("/access/grant", { holder: "fetch", need: { type: "host", host: site.host } });
      await page.goto(`${calzone.url}/settings/access`);
      await expect(page.getByText("Only in the thread")).toBeVisible();
      await look(page, "access");
      for (const name of ["Used", "Denied", "Rules"]) {
        await page.getByRole("radio", { name }).click();
        await expect(name === "Rules" ? page.getByLabel("Hidden") : region(page, "The agent")).toBeVisible();
        await look(page, `access-${name.toLowerCase()}`);
      }
    });

    test("automations", async ({ page, calzone }) => {
      await calzone.grant("notes", "write");
      await calzone.grant("Documents/Invoices", "read");
      await page.goto(`${calzone.url}/automations`);
      await expect(page.getByText("No automations yet")).toBeVisible();
      await look(page, "automations-empty");
      await button(page, "Make an automation").click();
      await expect(page.getByRole("list", { name: "The next times" })).toBeVisible();
      await look(page, "automation-editor");
      await page.getByLabel("Cron expression").fill("0 25 * * *");
      await expect(page.getByRole("list", { name: "The next times" })).toBeHidden();
      await page.getByRole("button", { name: "Hand it to" }).click();
      await page.getByRole("option", { name: "Skill: tidy" }).click();
      await look(page, "automation-skill");
      await page.getByRole("button", { name: "Hand it to" }).click();
      await page.getByRole("option", { name: "Agent" }).click();
      await page.getByRole("radio", { name: "On a webhook" }).click();
      await page.getByLabel("Prompt").fill("Check each new order against the stock");
      await button(page, "Model, budget, reach and more").click();
      await page.getByLabel("Give it less reach").check();
      await page.getByLabel("Steps").evaluate((it) => it.scrollIntoView({ block: "center" }));
      await look(page, "automation-options");
      await button(page, "Save").scrollIntoViewIfNeeded();
      await look(page, "automation-reach");
      await button(page, "Save").click();
      await expect(button(page, "Copy the secret")).toBeVisible();
      await look(page, "automation-secret");
      await button(page, "Done").click();
      await button(page, "How to call it").click();
      await look(page, "automation-webhook");

      const limits = { quiet: true, budget: { steps: 20, dollars: 0.5 }, reach: { folders: { notes: "read" } } };
      const watch = await schedule(calzone, "Flour watch", { timezone: "Europe/Rome", ...limits });
      await runNow(calzone, watch, [401], "failed");
      const quiet = await runNow(calzone, watch, ["NOTHING_TO_REPORT"]);
      await schedule(calzone, "Weekly report", { cron: "0 17 * * 5", enabled: false });
      const hook = await webhook(calzone, "Orders from the shop");
      calzone.model.script("Ada wants twelve calzones by Friday.");
      await deliver(hook, { customer: "Ada", calzones: 12 });
      await open(page, await lastThread(calzone, hook));
      await expect(messages(page)).toContainText("Outside data");
      await look(page, "triggered");
      await open(page, quiet);
      await expect(messages(page)).toContainText("Nothing to report.");
      await look(page, "quiet");
      await messages(page).getByRole("link", { name: "Flour watch" }).click();
      await expect(region(page, "History").getByRole("listitem")).toHaveCount(2);
      await look(page, "automation");
      await page.goto(`${calzone.url}/automations`);
      await expect(item(page, "Weekly report")).toBeVisible();
      await look(page, "automations");
      await page.getByRole("switch", { name: "Pause all" }).click();
      await expect(page.getByText("All are paused")).toBeVisible();
      await look(page, "automations-paused");
    });

    test("the outgoing notification", async ({ page, calzone, site }) => {
      site.answer = (response) => response.writeHead(403).end();
      await page.goto(`${calzone.url}/settings/notifications`);
      await button(page, "Set it up").click();
      await dialog(page).getByLabel("Address").fill(`http://${site.host}/bakery`);
      await look(page, "notifier-editor");
      await button(page, "Save").click();
      await button(page, "Send a test").click();
      await region(page, "Outgoing notification").getByRole("alert").scrollIntoViewIfNeeded();
      await look(page, "notifier");
    });

    test("logs, storage and health", async ({ page, calzone }) => {
      const id = await runNow(calzone, await schedule(calzone, "Flour watch"), ["Three sacks."]);
      await calzone.ask("Translate the menu", [401], "failed");
      const cause = "Work is paused, because the database can't be written: database or disk is full.";
      writeOldLog(calzone, [{ level: "ERROR", message: "The journal can't be written.", cause }]);
      await page.goto(`${calzone.url}/settings/logs`);
      await expect(item(page, "A run failed")).toBeVisible();
      await look(page, "logs");
      await page.getByRole("radio", { name: "Warnings" }).click();
      await expect(item(page, "A run started")).toHaveCount(0);
      await look(page, "logs-warnings");
      await page.getByRole("searchbox").fill("oven");
      await expect(page.getByText("No line matches")).toBeVisible();
      await look(page, "logs-empty");

      await calzone.api(`/threads/${id}`, { unread: false }, "PATCH");
      age(calzone, id, 100);
      await page.goto(`${calzone.url}/settings/storage`);
      await expect(page.getByText("Free on its disk")).toBeVisible();
      await expect(region(page, "Old threads")).toBeVisible();
      await look(page, "storage");
      await page.getByLabel("Days to keep them").fill("90");
      await button(page, "Save").click();
      await expect(button(page, "Delete 1 thread")).toBeVisible();
      await look(page, "retention");

      calzone.model.names = 401;
      await page.goto(`${calzone.url}/settings/health`);
      await expect(page.getByRole("list", { name: "Checks" })).toBeVisible();
      await look(page, "health");
      await open(page, id);
      await button(page, "Thread options").click();
      await look(page, "thread-menu");
    });

    test("a restore, a locked database and too many sign-ins", async ({ page, calzone, context }) => {
      const [id] = await restoreUnderway(page, calzone, ["Order more flour"]);
      await open(page, id);
      await expect(button(page, "Go on")).toBeEnabled();
      await look(page, "restore-card");
      calzone.model.script("I ordered six sacks.");
      await button(page, "Go on").click();
      await calzone.until(id, "done");
      const { release } = await lockUnderRun(calzone, "Count the flour", "Three sacks.");
      await expect(page.getByText("Work is paused")).toBeVisible();
      await look(page, "unwritable");
      release();
      await expect(page.getByText("Work is paused")).toBeHidden();

      const link = await calzone.link();
      await context.clearCookies();
      await failSignIns(calzone);
      await page.goto(link);
      await expect(page.getByRole("alert")).toContainText("Try again in");
      await look(page, "too-many-sign-ins");
    });

    test.describe("where nothing can be confined", () => {
      test.use({ variables: { CALZONE_CONFINEMENT: "off" } });

      test("trust", async ({ page, calzone }) => {
        const mcpServers = Object.fromEntries(["pantry", "ovens", "till"].map((id) => [id, pantry(calzone)]));
        await calzone.api("/mcp-servers", { config: { mcpServers } });
        await page.goto(`${calzone.url}/settings/mcp`);
        await page.getByLabel("till", { exact: true }).check();
        await button(page, "Trust 1 server").click();
        await expect(region(page, "Trusted servers")).toBeVisible();
        await page.getByLabel("ovens", { exact: true }).check();
        await look(page, "trust");
      });
    });

    test.describe("with no model", () => {
      test.use({ variables: { CALZONE_MODEL: "", OPENAI_API_KEY: "", OPENAI_BASE_URL: "" } });

      test("the first run", async ({ page, calzone, context }) => {
        await expect(page.getByText("Connect a model")).toBeVisible();
        await look(page, "welcome");
        await open(page, await calzone.ask("Summarise my notes", [], "sleeping"));
        await look(page, "no-model");
        await context.clearCookies();
        await page.reload();
        await expect(page.getByText("Sign in to Calzone")).toBeVisible();
        await look(page, "signed-out");
      });
    });
  });
}

for (const [name, viewport] of Object.entries({
  small: { width: 360, height: 640 },
  tablet: { width: 820, height: 1180 },
})) {
  test.describe(`a ${name} screen`, () => {
    test.use({ ...PHONE, viewport });

    test("the six tabs fit, and every section of the settings can be reached", async ({ page, calzone }) => {
      await calzone.ask("Say hello", ["Hello."]);
      await page.goto(`${calzone.url}/settings`);
      const tabs = page.locator(".tabs .destination");
      await expect(tabs).toHaveCount(6);
      await look(page, `settings-${name}`);
      const cut = await page
        .locator(".tabs, .tabs .clip, .section-link")
        .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent));
      expect(cut).toEqual([]);
      await page.getByRole("navigation", { name: "Settings" }).getByRole("link").last().click();
      await expect(item(page, "The server started.")).toBeVisible();
      await look(page, `logs-${name}`);
    });
  });
}
