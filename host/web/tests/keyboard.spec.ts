import { box, button, call, cards, dialog, expect, messages, open, rows, test } from "./harness";
import { FLOUR_SKILL } from "./harness/automations";

const title = (page) => page.getByRole("article").getByRole("heading").first();

test("j and k walk Unread, where a thread that is read keeps its place while it is open", async ({ page, calzone }) => {
  for (const name of ["Old", "Middle", "New"]) await calzone.ask(name, ["Done."]);
  await page.keyboard.press("2");
  await expect(page.getByRole("heading", { name: "Unread" })).toBeVisible();
  await expect(rows(page)).toHaveCount(3);
  await page.keyboard.press("j");
  await expect(box(page, "Unread 2")).toBeVisible();
  await expect(rows(page)).toHaveText([/^New/, /^Unread:Middle/, /^Unread:Old/]);
  await page.keyboard.press("j");
  await expect(rows(page)).toHaveText([/^Middle/, /^Unread:Old/]);
  await page.keyboard.press("u");
  await expect(rows(page)).toHaveText([/^Unread:Middle/, /^Unread:Old/]);
  await page.keyboard.press("j");
  await expect(title(page)).toHaveText("Old");
  await page.keyboard.press("1");
  await expect(rows(page)).toHaveCount(3);
  for (const [key, name] of [
    ["j", "New"],
    ["j", "Middle"],
    ["j", "Old"],
  ]) {
    await page.keyboard.press(key);
    await expect(title(page)).toHaveText(name);
  }
  await page.keyboard.press("k");
  await expect(title(page)).toHaveText("Middle");
});

test("a task is started, approved and answered with keys alone", async ({ page, calzone }) => {
  await calzone.grant("notes", "ask");
  calzone.model.script(
    [call("write_file", { file_path: "/local/notes/a.txt", content: "a" })],
    "Written.",
    "You are welcome.",
  );
  await expect(box(page, "All")).toBeVisible();
  await page.keyboard.press("c");
  await expect(page.getByRole("textbox", { name: "Task" })).toBeFocused();
  await page.keyboard.type("Write a file");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("please\n");
  await expect(button(page, "Approve")).toBeEnabled();
  await page.keyboard.press("a");
  await expect(messages(page)).toContainText("Written.");
  expect(calzone.read("notes/a.txt")).toBe("a");
  await page.keyboard.press("r");
  await page.keyboard.type("Thanks\n");
  await expect(messages(page)).toContainText("You are welcome.");
  expect(JSON.stringify(calzone.model.requests[0])).toContain("Write a file\\nplease");
  await page.keyboard.press("Escape");
  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await expect(page.getByRole("searchbox")).toHaveValue("");
});

test("what is typed straight after a shortcut lands in its field, however late the next frame is", async ({
  page,
  calzone,
}) => {
  await calzone.grant("notes", "ask");
  await page.addInitScript(() => (window.requestAnimationFrame = () => 0));
  const writing = call("write_file", { file_path: "/local/notes/a.txt", content: "a" });
  for (const request of [writing, call("propose_skill", FLOUR_SKILL)]) {
    await open(page, await calzone.ask("Do it", [[request]], "waiting"));
    await expect(button(page, "Approve")).toBeEnabled();
    await page.keyboard.type("dNot now");
    await expect(page.getByRole("textbox", { name: "Reason" })).toHaveValue("Not now");
  }
  await page.goto(`${calzone.url}/automations`);
  await expect(page.getByRole("heading", { name: "Automations" })).toBeVisible();
  await page.keyboard.type("/flour");
  await expect(page.getByRole("searchbox")).toHaveValue("flour");
});

test("typing that misses its field approves nothing, and neither does a key that is switched off", async ({
  page,
  calzone,
}) => {
  await calzone.grant("notes", "ask");
  const id = await calzone.ask(
    "Write",
    [[call("write_file", { file_path: "/local/notes/a.txt", content: "a" })]],
    "waiting",
  );
  await open(page, id);
  await expect(button(page, "Approve")).toBeEnabled();
  // In one turn of the page, so that no load can stretch the gaps between the keys.
  for (const sentence of ["what a day", "actually", "Absolutely not", "# Notes"]) {
    await page.evaluate(
      (keys) =>
        [...keys].forEach((key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }))),
      sentence,
    );
    await page.waitForTimeout(900);
    await expect(dialog(page)).toBeHidden();
  }
  await page.goto(`${calzone.url}/settings/general`);
  await page.getByRole("switch", { name: "Single-key shortcuts" }).uncheck();
  await open(page, id);
  await expect(button(page, "Approve")).toBeEnabled();
  await page.keyboard.press("a");
  await page.waitForTimeout(900);
  await button(cards(page), "Reject").click();
  await button(cards(page), "Reject").click();
  await expect(messages(page)).toContainText("The user refused this call");
});

test("a approves only a card whose start is in sight, and the one with the focus before the first", async ({
  page,
  calzone,
}) => {
  await calzone.grant("notes", "ask");
  const write = (name) => call("write_file", { file_path: `/local/notes/${name}`, content: "line\n".repeat(60) });
  await open(page, await calzone.ask("Write", [[write("a"), write("b"), write("c")]], "waiting"));
  await expect(button(cards(page).first(), "Approve")).toBeEnabled();
  await page.keyboard.press("End");
  await expect(cards(page).last().getByRole("heading")).toBeInViewport();
  await page.keyboard.press("a");
  await expect(cards(page).first().getByRole("heading")).toBeInViewport();
  await cards(page).last().getByRole("heading").click();
  await messages(page).evaluate((it) => (it.scrollTop = it.scrollHeight));
  await page.keyboard.press("a");
  await expect(cards(page).getByRole("heading")).toHaveText([/notes\/a/, /notes\/b/]);
});

test("the palette runs commands and finds threads, and ? lists the keys", async ({ page, calzone }) => {
  await calzone.ask("Count the olives", ["There are 412 kalamata."]);
  await expect(rows(page)).toHaveCount(1);
  await page.keyboard.press("Control+k");
  await page.keyboard.type("kalamata\n");
  await expect(title(page)).toHaveText("Count the olives");

  await page.keyboard.press("Control+k");
  await page.keyboard.type("light dark\n");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(27, 26, 25)");
  await page.reload();
  await expect(title(page)).toBeVisible();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(27, 26, 25)");

  await page.keyboard.press("?");
  await expect(dialog(page)).toContainText("Next threadJ");
  await page.keyboard.press("Escape");
  await expect(dialog(page)).toBeHidden();
  await expect(title(page)).toBeVisible();
});

test("Enter picks a picker's top choice: untouched, after deleting, after pasting and under a resting pointer", async ({
  page,
  calzone,
}) => {
  for (const name of ["Old taxes", "Taxes"]) await calzone.api("/folders", { name });
  const id = await calzone.ask("File me", ["Done."]);
  await open(page, id);
  const field = page.getByRole("combobox");
  const typings = [
    ["Taxes", () => field.fill("taxes")],
    ["Old taxes", () => undefined],
    ["Taxes", () => field.pressSequentially("taxx").then(() => field.press("Backspace"))],
    ["Old taxes", () => page.getByRole("option").last().hover()],
    ["Taxes", () => field.press("ArrowDown")],
  ];
  for (const [name, type] of typings) {
    await page.keyboard.press("m");
    await expect(field).toBeFocused();
    await type();
    await page.keyboard.press("Enter");
    await expect(rows(page).locator(".state")).toHaveText(name);
  }

  await page.getByRole("button", { name: /^Model: / }).click();
  await field.fill("oth");
  await page.keyboard.press("Enter");
  await expect(button(page, "Model: openai:other")).toBeVisible();
});
