import { button, call, dialog, expect, item, test } from "./harness";

const list = (page) => page.getByRole("list", { name: "Memories" });
const read = (calzone, name) => calzone.api(`/memories/file?name=${name}`);
const editor = (page) => dialog(page).getByRole("textbox", { name: /^(Your t|T)ext$/ });

async function write(calzone, name, text, isNew = false) {
  const version = isNew ? null : (await read(calzone, name)).version;
  await calzone.api("/memories/file", { name, text, version }, "PUT");
}

async function beginEdit(page, calzone) {
  await write(calzone, "mill.md", "Mondays", true);
  await page.goto(`${calzone.url}/settings/memories`);
  await button(page, "Edit mill.md").click();
  await editor(page).fill("Mine");
}

test("standing instructions are kept as a draft, and reach the model once saved", async ({ page, calzone }) => {
  await page.goto(`${calzone.url}/settings/instructions`);
  const field = page.getByLabel("Standing instructions");
  await field.fill("é".repeat(8001));
  await button(page, "Save").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/8,?000/);
  await field.fill("Give amounts in pounds.");
  await page.reload();
  await button(page, "Save").click();
  await expect(page.getByText("The instructions are saved.")).toBeVisible();
  await calzone.ask("Hello", ["Hello."]);
  expect(JSON.stringify(calzone.model.requests[0])).toContain("Give amounts in pounds.");
});

test("a memory is made, edited and deleted, and the agent has it only while switched on", async ({ page, calzone }) => {
  async function recall() {
    await calzone.ask("Recall", [[call("read_file", { file_path: "/memories/people/ada.md" })], "Done."]);
    return JSON.stringify(calzone.model.requests.at(-1).messages.at(-1));
  }
  await page.goto(`${calzone.url}/settings/memories`);
  await button(page, "New memory").click();
  await dialog(page).getByLabel("Name").fill("people/ada");
  await editor(page).fill("# <i>Ada</i>\nLikes rye.");
  await button(page, "Save").click();
  await expect(item(list(page), "people/ada.md")).toContainText("<i>Ada</i>");
  expect(await recall()).not.toContain("Likes rye.");

  await page.getByRole("switch").click();
  await expect(page.getByRole("switch")).toBeChecked();
  await button(page, "Edit people/ada.md").click();
  await editor(page).fill("Likes spelt.");
  await page.reload();
  await expect(item(list(page), "people/ada.md")).toContainText("Unsaved changes");
  await button(page, "Edit people/ada.md").click();
  await button(page, "Save").click();
  await expect(dialog(page)).toHaveCount(0);
  expect(await recall()).toContain("Likes spelt.");

  await button(page, "Delete people/ada.md").click();
  await button(page, "Delete").click();
  await expect(list(page)).toHaveText("There are none yet.");
});

test("a memory that changed during an edit shows both texts, and keeps both", async ({ page, calzone }) => {
  await beginEdit(page, calzone);
  await write(calzone, "mill.md", "Theirs");
  await write(calzone, "mill-2.md", "Taken", true);
  await button(page, "Save").click();
  await expect(dialog(page).getByLabel("What is saved now")).toHaveValue("Theirs");
  await expect(editor(page)).toHaveValue("Mine");
  await button(page, "Keep both").click();
  await expect(list(page).getByRole("listitem")).toHaveCount(3);
  const files = await Promise.all(["mill.md", "mill-2.md", "mill-3.md"].map((name) => read(calzone, name)));
  expect(files.map(({ text }) => text)).toEqual(["Theirs", "Taken", "Mine"]);
});

test("only a text that was shown can be replaced", async ({ page, calzone }) => {
  await beginEdit(page, calzone);
  await write(calzone, "mill.md", "Second");
  await button(page, "Save").click();
  await expect(dialog(page).getByLabel("What is saved now")).toHaveValue("Second");
  await write(calzone, "mill.md", "Third");
  await button(page, "Replace it with mine").click();
  await expect(dialog(page).getByLabel("What is saved now")).toHaveValue("Third");
  await button(page, "Replace it with mine").click();
  await expect(dialog(page)).toHaveCount(0);
  expect((await read(calzone, "mill.md")).text).toBe("Mine");
});

test("an edit outlives the deletion of its file", async ({ page, calzone }) => {
  await beginEdit(page, calzone);
  await calzone.api("/memories/file?name=mill.md", undefined, "DELETE");
  await page.reload();
  await expect(item(list(page), "mill.md")).toContainText("Its file is gone.");
  await button(page, "Edit mill.md").click();
  await button(page, "Save").click();
  await expect(dialog(page)).toContainText("was deleted while you edited it");
  await button(page, "Save").click();
  await expect(dialog(page)).toHaveCount(0);
  expect((await read(calzone, "mill.md")).text).toBe("Mine");
});
