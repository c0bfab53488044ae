import { box, button, call, cards, dialog, expect, item, open, region, row, rows, test } from "./harness";
import { guest, install, plugin } from "./harness/plugins";
import { addPantry, writeSkill } from "./harness/servers";

/** The first such request reaches the server, and its reply never reaches the page. */
function loseOneReply(page, route) {
  let isLost = false;
  return page.route(route, async (it) => {
    if (isLost || it.request().method() !== "POST") return it.fallback();
    isLost = true;
    await it.fetch();
    await it.abort();
  });
}

test("a deleted thread waits in the Trash, and erasing it names the file that only it holds", async ({
  page,
  calzone,
}) => {
  await calzone.grant("notes", "write", { "will.txt": "To the cat." });
  await calzone.ask("Clear up", [[call("delete", { file_path: "/local/notes/will.txt" })], "Done."]);
  async function remove() {
    await box(page, "All").click();
    await row(page, "Clear up").click();
    await button(page, "Thread options").click();
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await button(dialog(page), "Delete").click();
    await expect(rows(page)).toHaveCount(0);
    await box(page, "Trash").click();
    await row(page, "Clear up").click();
  }
  await remove();
  await button(page, "Restore").click();
  await remove();
  await button(page, "Erase").click();
  await expect(dialog(page).getByRole("listitem")).toHaveText([/notes\/will\.txt$/]);
  await button(dialog(page), "Erase").click();
  await expect(page.getByText("The Trash is empty")).toBeVisible();
});

test("erasing many threads asks again about the one that holds a file's only copy", async ({ page, calzone }) => {
  await calzone.grant("notes", "write", { "will.txt": "To the cat." });
  await calzone.ask("Clear up", [[call("delete", { file_path: "/local/notes/will.txt" })], "Done."]);
  for (const name of "AB") await calzone.ask(`Task ${name}`, ["Done."]);
  await calzone.api("/threads/file", { threads: { queue: "all" }, update: { trashed: true } });
  await box(page, "Trash").click();
  await expect(page.getByRole("heading", { name: "Trash", exact: true })).toBeVisible();
  await expect(rows(page)).toHaveCount(3);
  await page.keyboard.press("*");
  await button(page, "Erase").click();
  await button(dialog(page), "Erase").click();
  await expect(dialog(page).getByRole("listitem")).toHaveText([/notes\/will\.txt$/]);
  await button(dialog(page), "Cancel").click();
  await expect(rows(page)).toHaveText([/Clear up/]);
});

test("sending again after a lost reply makes one thread and one message", async ({ page, calzone }) => {
  await page.goto(`${calzone.url}/all/new`);
  for (const [name, route] of Object.entries({ Task: "**/api/threads", Reply: "**/messages" })) {
    await loseOneReply(page, route);
    const field = page.getByRole("textbox", { name, exact: true });
    await field.fill(`My ${name}`);
    await field.press("Enter");
    await expect(page.getByText("Your last request got no answer")).toBeVisible();
    await field.press("Enter");
    await expect(page.getByRole("textbox", { name: "Reply" })).toHaveValue("");
  }
  const { threads } = await calzone.api("/threads");
  const { entries } = await calzone.api(`/threads/${threads[0].id}/entries`);
  expect([threads.length, entries.filter(({ type }) => type === "message").length]).toEqual([1, 2]);
});

test("a card whose file has changed stays open, with the user's text and the new diff", async ({ page, calzone }) => {
  await calzone.grant("notes", "ask", { "a.txt": "old\n" });
  const id = await calzone.ask(
    "Write",
    [[call("write_file", { file_path: "/local/notes/a.txt", content: "new\n" })]],
    "waiting",
  );
  await open(page, id);
  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Content" }).fill("my words\n");
  calzone.write("notes/a.txt", "old\nadded meanwhile\n");
  await button(page, "Approve with changes").click();
  await expect(cards(page)).toContainText("added meanwhile");
  await expect(page.getByRole("textbox", { name: "Content" })).toHaveValue("my words\n");
  expect(calzone.read("notes/a.txt")).toBe("old\nadded meanwhile\n");
  await button(page, "Approve with changes").click();
  await calzone.until(id, "done");
  expect(calzone.read("notes/a.txt")).toBe("my words\n");
});

test("adding a model that has prices shows them, and keeps them", async ({ page, calzone }) => {
  await calzone.api("/prices", { model: "openai:mine", input: 2, output: 10 }, "PUT");
  await page.goto(`${calzone.url}/settings/prices`);
  await expect(page.getByRole("row", { name: "openai:mine" })).toBeVisible();
  await button(page, "Add a model").click();
  await dialog(page).getByLabel("Model").fill("openai:mine");
  await dialog(page).getByLabel("Context window").fill("100000");
  await button(page, "Save").click();
  await expect(page.getByRole("row", { name: "openai:mine" })).toContainText(/2.0010.00––100K/i);
});

test("instructions that were changed elsewhere are shown, and not overwritten", async ({ page, calzone }) => {
  await page.goto(`${calzone.url}/settings/instructions`);
  await page.getByLabel("Standing instructions").fill("Mine");
  await calzone.api("/settings", { instructions: "Newer" }, "PATCH");
  await Promise.all([page.waitForResponse((it) => it.request().method() === "PATCH"), button(page, "Save").click()]);
  expect((await calzone.api("/settings")).instructions).toBe("Newer");
  await expect(page.getByLabel("The newer instructions")).toHaveValue("Newer");
  await button(page, "Save mine over them").click();
  await expect.poll(async () => (await calzone.api("/settings")).instructions).toBe("Mine");
});

test("a skill's Form and Text are one draft", async ({ page, calzone }) => {
  await page.goto(`${calzone.url}/settings/skills`);
  await button(page, "New skill").click();
  await dialog(page).getByLabel("Id", { exact: true }).fill("baker");
  await dialog(page).getByLabel("Description").fill("Bakes bread.");
  await page.getByRole("radio", { name: "Text" }).click();
  const text = dialog(page).getByLabel("The whole file");
  await expect(text).toHaveValue(/Bakes bread\./);
  await text.fill(`${await text.inputValue()}\nKnead well.`);
  await page.getByRole("radio", { name: "Form" }).click();
  await expect(dialog(page).getByLabel("Instructions")).toHaveValue(/Knead well\./);
  await button(dialog(page), "Save").click();
  await expect(dialog(page)).toBeHidden();
  expect(calzone.read(".calzone/skills/baker/SKILL.md")).toMatch(/Bakes bread\..*Knead well\./s);
});

test("narrowing a skill from a whole server to one tool keeps its rule", async ({ page, calzone }) => {
  await addPantry(calzone);
  writeSkill(calzone, "buyer", 'description: Buys.\ntools:\n  - mcp:pantry:*\ninterruptOn:\n  "mcp:pantry:*": true');
  await calzone.api("/skills");
  await page.goto(`${calzone.url}/settings/skills/buyer`);
  await button(page, "Edit").click();
  await page.getByRole("button", { name: "MCP server pantry" }).click();
  await region(page, "Tools").getByLabel("mcp:pantry:*").uncheck();
  await region(page, "Tools").getByLabel("mcp:pantry:order").check();
  await button(dialog(page), "Save").click();
  await expect(dialog(page)).toBeHidden();
  calzone.model.script([call("pantry__order", {})]);
  const { id } = await calzone.api("/threads", { skill: "buyer", input: { description: "Buy" } });
  await calzone.until(id, "waiting");
  expect((await calzone.api(`/threads/${id}`)).approvals).toMatchObject([{ kind: "call", tool: "pantry__order" }]);
});

test("Add a secret overwrites none", async ({ page, calzone, site }) => {
  await install(calzone, guest("probe"));
  await page.goto(`${calzone.url}/settings/plugins/probe`);
  for (const variable of ["OPENAI_API_KEY", "OLLAMA_HOST"]) {
    await button(page, "Add a secret").click();
    await page.getByLabel("Name", { exact: true }).fill("key");
    await page.getByLabel("Host").fill(site.host);
    await page.getByRole("radio", { name: "Variable" }).click();
    await page.getByLabel("Environment variable").fill(variable);
    if (variable === "OLLAMA_HOST") break;
    await button(page, "Save").click();
    await expect(region(page, "Secrets")).toContainText(site.host);
  }
  await expect(dialog(page)).toContainText("a secret of that name already");
  await expect(button(page, "Save")).toBeDisabled();
  expect(JSON.stringify((await plugin(calzone, "probe")).secrets)).toContain("OPENAI_API_KEY");
});

test("a deleted skill is brought back from Storage", async ({ page, calzone }) => {
  writeSkill(calzone, "baker", "description: Bakes.");
  await calzone.api("/skills");
  await calzone.api("/skills/baker", undefined, "DELETE");
  const error = { code: "failed", message: "The list can't be read." };
  await page.route("**/api/set-aside", (route) => route.fulfill({ status: 500, json: { error } }));
  await page.goto(`${calzone.url}/settings/storage`);
  await expect(region(page, "Set aside").getByRole("alert")).toContainText(error.message);
  await page.unroute("**/api/set-aside");
  await page.reload();
  await button(item(region(page, "Set aside"), "baker"), "Bring back").click();
  await button(dialog(page), "Bring back").click();
  await expect(item(region(page, "Set aside"), "baker")).toHaveCount(0);
  expect(calzone.read(".calzone/skills/baker/SKILL.md")).toContain("Bakes.");
});

test("the first screen promises no question that a switch has lifted", async ({ page, calzone }) => {
  const promise = page.getByText("Its plan waits for you in Action");
  await expect(promise).toBeVisible();
  await calzone.api("/tools/tidy__apply/switch", { mode: "allow" }, "PUT");
  await expect(promise).toBeHidden();
});
