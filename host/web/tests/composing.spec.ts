import { button, cards, dialog, expect, messages, open, test } from "./harness";

test("drafts survive a reload, each in its own thread, and a refused one stays", async ({ page, calzone }) => {
  const [one, two] = [await calzone.ask("One", ["Done."]), await calzone.ask("Two", ["Done."])];
  const [task, reply] = ["Task", "Reply"].map((name) => page.getByRole("textbox", { name }));
  await task.fill("A new task\nin two lines");
  await open(page, one);
  await reply.fill("For the first");
  await open(page, two);
  await expect(reply).toHaveValue("");
  await open(page, one);
  await expect(reply).toHaveValue("For the first");
  await page.goto(calzone.url);
  await expect(task).toHaveValue("A new task\nin two lines");

  const huge = `${"é".repeat(1000)}\n`.repeat(600);
  await task.evaluate((field, text) => {
    Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(field, text);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }, huge);
  await button(page, "Start").click();
  await expect(page.getByRole("alert")).toContainText("over the limit of 1 MiB");
  expect((await task.inputValue()) === huge).toBe(true);
});

test("a task uses the model that is picked", async ({ page, calzone }) => {
  await expect(page.getByRole("button", { name: "Model" })).toHaveText("openai:scripted");
  await page.getByRole("button", { name: "Model" }).click();
  await page.getByRole("option", { name: "openai:other" }).click();
  await page.getByRole("textbox", { name: "Task" }).fill("Hello");
  await button(page, "Start").click();
  await expect(messages(page)).toContainText("· openai:other");
  expect(calzone.model.requests).toMatchObject([{ model: "other" }]);
});

test("a folder is granted in Settings, and a skill is started on it from its own form", async ({ page, calzone }) => {
  calzone.write("Home/My Downloads/a.pdf", "a");
  await page.goto(`${calzone.url}/settings/files`);
  await button(page, "Grant a folder").click();
  await page.getByRole("textbox", { name: "Folder on the server" }).fill("~/Nowhere");
  await button(page, "Grant Nowhere").click();
  await expect(dialog(page).getByRole("alert")).toContainText("Nowhere");
  await page.getByRole("option", { name: "Home" }).click();
  await page.getByRole("option", { name: "My Downloads" }).click();
  await button(page, "Grant My Downloads").click();
  await expect(page.getByRole("radio", { name: "Read" })).toBeChecked();
  await expect(dialog(page)).toBeHidden();
  await page.getByRole("radio", { name: "Ask" }).click();
  await expect(page.getByRole("radio", { name: "Ask" })).toBeChecked();
  const { grants } = await calzone.api("/grants");
  expect(grants).toMatchObject([{ path: `${calzone.root}/Home/My Downloads`, access: "write", ask: true }]);

  await button(page, "New task").click();
  await page.getByRole("button", { name: "Hand it to" }).click();
  await page.getByRole("option", { name: "Skill: tidy" }).click();
  await page.getByRole("combobox", { name: "Folder" }).fill(`/local/${grants[0].name}`);
  await page.getByRole("combobox", { name: "By" }).selectOption({ label: "kind" });
  await page.reload();
  await button(page, "Start").click();
  await expect(cards(page).getByRole("cell")).toHaveText(["a.pdf", "Documents/a.pdf"]);

  await page.goto(`${calzone.url}/settings/files`);
  await page.getByRole("button", { name: "Revoke" }).click();
  await button(dialog(page), "Revoke").click();
  await expect(page.getByText("No folder is granted.")).toBeVisible();
});
