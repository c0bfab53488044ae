import { box, button, cards, dialog, expect, item, messages, open, region, rows, test } from "./harness";
import { runNow, schedule } from "./harness/automations";
import { age, exportAs, lockUnderRun, restoreUnderway, writeOldLog } from "./harness/upkeep";

const log = (page) => page.getByRole("list", { name: "Log" });
const lines = (page) => log(page).getByRole("listitem");

test("the log is filtered and refreshed, and links to threads and automations", async ({ page, calzone }) => {
  await runNow(calzone, await schedule(calzone, "Flour watch"), ["Three sacks."]);
  await page.keyboard.press("Control+k");
  await page.keyboard.type("logs");
  await page.getByRole("option", { name: "Settings: Logs" }).click();
  await expect(lines(page).last()).toContainText("The server started.");
  await expect(log(page)).not.toContainText(/flour|sacks/i);
  await page.getByRole("radio", { name: "Warnings" }).click();
  await expect(page.getByText("No warnings or errors")).toBeVisible();

  const failed = await calzone.ask("Translate the menu", [401], "failed");
  await expect(async () => {
    await button(page, "Refresh").click();
    await expect(lines(page)).toHaveText([/Warning A run failed/], { timeout: 1000 });
  }).toPass();
  await log(page).getByRole("link", { name: failed }).click();
  await expect(messages(page)).toContainText("Translate the menu");

  await page.goBack();
  await page.getByRole("searchbox").fill("no such words");
  await expect(page.getByText("No line matches")).toBeVisible();
  await page.getByRole("searchbox").fill("AN AUTOMATION started");
  await expect(lines(page)).toHaveCount(1);
  await log(page).locator("a[href^='/automations/']").click();
  await expect(page.getByRole("main").getByRole("heading", { name: "Flour watch" })).toBeVisible();
});

test("older lines come in pages, and what a line holds stays text", async ({ page, calzone }) => {
  const odd = { message: "Old <b>bold</b> \u202e", level: "ERROR", thread: "../settings", automation: { id: 7 } };
  writeOldLog(calzone, [odd, ...Array.from({ length: 600 }, (_, at) => ({ message: `Old line ${at}.` }))]);
  await page.goto(`${calzone.url}/settings/logs`);
  await page.getByRole("searchbox").fill("old ");
  await expect(lines(page).first()).toContainText("Old line 599.");
  await expect(lines(page)).toHaveCount(500);
  await button(page, "Show older lines").click();
  await expect(lines(page)).toHaveCount(601);
  await expect(button(page, "Show older lines")).toBeHidden();
  await page.getByRole("radio", { name: "Errors" }).click();
  await expect(lines(page)).toHaveText([/Error Old <b>bold<\/b> ‹U\+202E›thread \.\.\/settingsautomation \{"id":7\}/]);
  await expect(log(page).locator("a, b")).toHaveCount(0);
});

test("a retention says how many threads it deletes, and deletes none before it is agreed to", async ({
  page,
  calzone,
}) => {
  const filings = { Old: { unread: false }, Pinned: { unread: false, pinned: true }, Unseen: { unread: true } };
  for (const [title, filing] of Object.entries(filings)) {
    const id = await calzone.ask(title, ["Done."]);
    await calzone.api(`/threads/${id}`, filing, "PATCH");
    age(calzone, id, 40);
  }
  const days = page.getByLabel("Days to keep them");
  const saved = async () => (await calzone.api("/settings")).retention_days;
  await page.goto(`${calzone.url}/settings/storage`);
  await expect(page.getByRole("definition")).toHaveText([/\d [KM]iB/, /\d [MGT]iB/]);
  await days.fill("0");
  await days.press("Enter");
  await expect(days.and(page.locator(":user-invalid"))).toBeVisible();
  await days.fill("30");
  await days.press("Enter");
  await expect(dialog(page)).toContainText("This deletes 1 thread at once.");
  await expect(button(page, "Cancel")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(dialog(page)).toHaveCount(0);
  expect(await saved()).toBeFalsy();

  await days.fill("60");
  await button(page, "Save").click();
  await expect(dialog(page)).toContainText("No thread would go now.");
  await button(dialog(page), "Save").click();
  await expect(page.getByText("Threads are kept for 60 days.")).toBeVisible();
  expect((await calzone.api("/inbox")).all).toBe(3);
  await days.fill("30");
  await button(page, "Save").click();
  await button(page, "Delete 1 thread").click();
  await expect(box(page, "All")).toHaveText("All2");

  await page.reload();
  await expect(days).toHaveValue("30");
  await days.fill("");
  await button(page, "Save").click();
  await expect(page.getByText("Threads are kept for ever.")).toBeVisible();
  expect(await saved()).toBeFalsy();
  await box(page, "All").click();
  await expect(rows(page)).toHaveText([/Pinned/, /Unseen/]);
});

test("Health puts a problem first with its remedy, and sees it fixed", async ({ page, calzone }) => {
  calzone.model.names = 401;
  await page.goto(`${calzone.url}/settings/health`);
  const checks = page.getByRole("list", { name: "Checks" });
  const first = checks.getByRole("listitem").first();
  await expect(first.getByRole("img", { name: "Problem" })).toBeVisible();
  const problem = (await calzone.api("/doctor")).checks.find(({ finding }) => finding === "problem");
  await expect(first).toContainText(problem.subject + problem.text + problem.hint);
  await expect(first.getByRole("link")).toHaveAttribute("href", `/settings/providers/${problem.remedy.of}`);
  await expect(page.getByRole("main").getByRole("status")).toContainText(/^\d problem/);
  await expect(item(checks, "It is whole").getByRole("img", { name: "Fine" })).toBeVisible();
  calzone.model.names = ["scripted"];
  await button(page, "Check again").click();
  await expect(item(checks, problem.subject).first().getByRole("img", { name: "Fine" })).toBeVisible();
});

test("a thread is exported as Markdown and as JSON", async ({ page, calzone }) => {
  await open(page, await calzone.ask("Plan the menu", ["Chestnuts and **rye**."]));
  const markdown = await exportAs(page, "Markdown");
  expect(markdown.name).toBe("Plan-the-menu.md");
  expect(String(markdown.bytes)).toMatch(/Plan the menu.*Chestnuts and \*\*rye\*\*\./s);
  const json = await exportAs(page, "JSON");
  expect(json.name).toBe("Plan-the-menu.json");
  expect(JSON.stringify(JSON.parse(String(json.bytes)))).toContain("Chestnuts and **rye**.");
  await expect(messages(page)).toContainText("Chestnuts");
});

test("while the database can't be written every screen says so, and a refused draft is kept", async ({
  page,
  calzone,
}) => {
  const other = await calzone.ask("Say hello", ["Hello."]);
  await open(page, other);
  const { id, release } = await lockUnderRun(calzone, "Count the flour", "Three sacks.");
  const [banner, reply] = [page.getByText("Your drafts are safe."), page.getByRole("textbox", { name: "Reply" })];
  await expect(banner).toContainText("Work is paused");
  await reply.fill("My careful draft");
  const [refusal] = await Promise.all([page.waitForResponse("**/messages"), reply.press("Enter")]);
  expect(refusal.status()).toBe(507);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("Work is paused");
  await expect(reply).toHaveValue("My careful draft");
  for (const path of ["/settings/storage", "/automations", `/all/${other}`]) {
    await page.goto(calzone.url + path);
    await expect(banner).toBeVisible();
  }
  await expect(reply).toHaveValue("My careful draft");

  release();
  await expect(banner).toBeHidden();
  await calzone.until(id, "done");
  calzone.model.script("Sent at last.");
  await reply.press("Enter");
  await expect(messages(page).locator(".markdown")).toHaveText(["Hello.", "Sent at last."]);
  await expect(messages(page).getByText("My careful draft")).toHaveCount(1);
});

test("a run that a downloaded backup held asks whether to go on, and speaks of no budget", async ({
  page,
  calzone,
}) => {
  const [kept, stopped] = await restoreUnderway(page, calzone, ["Order flour", "Order yeast"]);
  await expect(region(page, "Threads")).toContainText("under way when the backup was taken");
  await open(page, kept);
  await expect(cards(page)).toContainText(/Go on from there\?.*restored from a backup/);
  await expect(messages(page)).not.toContainText(/budget|limit/i);
  calzone.model.script("Ordered.");
  await button(page, "Go on").click();
  await expect(messages(page)).toContainText(/restored from a backup that ends here. You let the run go on.*Ordered\./);

  await open(page, stopped);
  await button(page, "Stop the run").click();
  await expect(button(cards(page), "Cancel")).toBeVisible();
  await button(page, "Stop the run").click();
  await expect(messages(page)).toContainText(/restored from a backup that ends here\.\s*Stopped/);
  await expect(page.locator("body")).not.toContainText(/budget|limit/i);
});
