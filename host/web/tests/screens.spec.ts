/** Every screen, at two sizes and in both themes: axe checks it, and its picture goes to test-results/screens. */

import axe from "axe-core";
import { button, cards, dialog, expect, messages, open, PHONE, row, rows, test } from "./harness";
import { bakery } from "./harness/bakery";

async function look(page, name) {
  const size = page.viewportSize().width < 760 ? "phone" : "desktop";
  await page.mouse.move(0, 0);
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await page.evaluate("axe.run()");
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
      const visit = async (path, text) => {
        await page.goto(calzone.url + path);
        await expect(page.getByText(text).filter({ visible: true }).first()).toBeVisible();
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
      await visit("/settings/models", "openai:other");
      await look(page, "models");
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
