import { box, button, call, dialog, expect, fromMenu, messages, open, row, rows, test } from "./harness";

const titles = (page) => rows(page).locator(".row-title");

test("an archived thread leaves the inbox, is still found, and comes back by Undo or with news", async ({
  page,
  calzone,
}) => {
  await calzone.ask("Second", ["Two."]);
  const id = await calzone.ask("First", ["Olives."]);
  await open(page, id);
  await page.keyboard.press("e");
  await expect(titles(page)).toHaveText(["Second"]);
  await button(page, "Undo").click();
  await expect(titles(page)).toHaveText(["First", "Second"]);

  await row(page, "First").click();
  await fromMenu(page, "Thread options", "Archive");
  await expect(titles(page)).toHaveText(["Second"]);
  await page.getByRole("searchbox").fill("olives");
  await expect(rows(page)).toHaveText([/First.*Archived/]);
  await box(page, "Archive").click();
  await row(page, "First").click();
  await expect(page.getByText("This thread is archived.")).toBeVisible();
  await page.getByRole("textbox", { name: "Reply" }).fill("One more thing");
  await page.keyboard.press("Enter");
  await expect(box(page, "All 2")).toBeVisible();
  await expect(page.getByText("This thread is archived.")).toBeHidden();
});

test("a thread that waits for a decision can be snoozed but not archived, and returns at its time", async ({
  page,
  calzone,
}) => {
  const id = await calzone.ask("Pick a day", [[call("ask_user", { question: "Which day?" })]], "waiting");
  await open(page, id, "action");
  await button(page, "Archive").click();
  await expect(page.getByText("waits for your decision stays")).toBeVisible();
  await page.keyboard.press("b");
  await page.getByRole("combobox").fill("tomorrow");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  await expect(box(page, "Snoozed 1")).toBeVisible();
  await page.keyboard.press("z");
  await row(page, "Pick a day").click();
  await expect(messages(page)).toBeVisible();

  await page.keyboard.press("Control+k");
  await page.keyboard.type("snooze\n");
  await page.getByRole("option", { name: "Pick a date and time" }).click();
  await page.getByLabel("Until").fill("2001-03-04T09:30");
  await button(dialog(page), "Snooze").click();
  await expect(dialog(page).getByRole("alert")).toContainText("That time has passed");
  await page.getByLabel("Until").fill(`${new Date().getFullYear() + 1}-01-01T09:30`);
  await button(dialog(page), "Snooze").click();
  await box(page, "Snoozed 1").click();
  await expect(rows(page)).toHaveText([/Snoozed until \w+,? 1 Jan, 0?9:30/]);
  await calzone.api(`/threads/${id}`, { snoozed_until: new Date(Date.now() + 2000).toISOString() }, "PATCH");
  await expect(box(page, "Action 1")).toBeVisible();
  await expect(page.getByText("Nothing is snoozed")).toBeVisible();
});

test("Select all takes the threads that aren't loaded too, in one request, and none that arrives later", async ({
  page,
  calzone,
}) => {
  for (let i = 0; i < 120; i++) await calzone.ask(`Task ${i}`, [i % 2 ? "Odd." : "Even."]);
  await page.reload();
  await expect(titles(page).first()).toHaveText("Task 119");
  await page.keyboard.press("*");
  await page.getByRole("checkbox", { name: "Select Task 118" }).uncheck();
  await calzone.ask("Latecomer", ["Done."]);
  await page.getByRole("checkbox", { name: "Select Latecomer" }).click();
  await expect(page.getByRole("checkbox", { name: "Select Latecomer" })).not.toBeChecked();
  await expect(page.getByRole("heading", { name: "119 selected" })).toBeVisible();
  const changes = [];
  page.on("request", (request) => request.method() !== "GET" && changes.push(request.url()));
  await button(page, "Archive").click();
  await expect(titles(page)).toHaveText(["Latecomer", "Task 118"]);
  expect(changes).toHaveLength(1);
  await button(page, "Undo").click();
  await expect(box(page, "All 121")).toBeVisible();

  await page.getByRole("searchbox").fill("odd");
  await expect(titles(page).nth(1)).toHaveText("Task 117");
  await fromMenu(page, "List options", "Select all");
  await button(page, "Delete").click();
  await button(dialog(page), "Delete").click();
  await expect(box(page, "All 61")).toBeVisible();
});
