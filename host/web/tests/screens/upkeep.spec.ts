import { atBothSizes, button, expect, item, open, region, test } from "../harness";
import { runNow, schedule } from "../harness/automations";
import { look } from "../harness/screens";
import { age, failSignIns, lockUnderRun, restoreUnderway, writeOldLog } from "../harness/upkeep";

atBothSizes(() => {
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
});
