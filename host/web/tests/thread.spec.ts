import { readFileSync } from "node:fs";
import { button, call, cards, dialog, expect, gate, messages, open, rows, test, think } from "./harness";

const card = (scope, name) => scope.getByRole("button", { name });

test("an answer shows as it is written, whole for a tab that comes late, with its reasoning folded", async ({
  page,
  context,
  calzone,
}) => {
  const [first, second] = [gate(), gate()];
  const pieces = [
    think("Hmm, größe."),
    "| Naïve 北京 | b |\n|---|---|\n",
    first,
    "| 1 | 2 |\n\n```js\nconst x",
    second,
    " = 1;\n```",
  ];
  const id = await calzone.ask("Stream", [pieces], "running");
  await open(page, id);
  await expect(messages(page).getByRole("columnheader")).toHaveText(["Naïve 北京", "b"]);
  first.open();
  await expect(messages(page).locator("pre")).toHaveText("const x");
  const late = await context.newPage();
  await late.goto(page.url());
  await expect(messages(late).getByRole("cell")).toHaveText(["1", "2"]);
  second.open();
  await expect(page.getByRole("status")).toHaveText("Done");
  await expect(messages(page).locator("pre")).toHaveText(["const x = 1;"]);
  await expect(messages(page).locator(".hljs-keyword")).toHaveText("const");
  await expect(messages(page)).not.toContainText("größe");
  await button(page, "Reasoning").click();
  await expect(messages(page)).toContainText("Hmm, größe.");
});

test("a thread follows what is written, until its reader scrolls up", async ({ page, calzone }) => {
  const gates = [gate(), gate(), gate()];
  const part = (name) => `${"A line.\n\n".repeat(40)}End of ${name}\n\n`;
  await open(
    page,
    await calzone.ask("Stream", [[part("one"), gates[0], part("two"), gates[1], part("three"), gates[2]]], "running"),
  );
  gates[0].open();
  await expect(messages(page).getByText("End of two")).toBeInViewport();
  await messages(page).hover();
  await page.mouse.wheel(0, -10_000);
  await expect(messages(page).getByText("Stream")).toBeInViewport();
  gates[1].open();
  await expect(messages(page).getByText("End of three")).toBeAttached();
  gates[2].open();
  await expect(page.getByRole("status")).toHaveText("Done");
  await expect(messages(page).getByText("Stream")).toBeInViewport();
});

test("a tool card shows its arguments, its result however large, and its time", async ({ page, calzone }) => {
  const calls = [
    call("eval", { code: '"x".repeat(60000) + "THE END"' }),
    call("read_file", '{"file_path":"/missing","offset":9007199254740993}'),
  ];
  await open(page, await calzone.ask("Run", [calls, "Done."]));
  await card(messages(page), /^Script .* \d+(\.\d)? m?s$/).click();
  await expect(messages(page)).toContainText("10,007 more characters");
  await button(page, "Show all").click();
  await expect(messages(page)).toContainText("xTHE END");
  await card(messages(page), /^Read \/missing Failed/).click();
  await expect(messages(page).getByRole("definition")).toHaveText(["/missing", "9007199254740993"]);
});

test("messages queue behind a run, which can be stopped and retried on another model", async ({ page, calzone }) => {
  await open(page, await calzone.ask("Work", [["Half an ans", gate()], 401, "All done."], "running"));
  await expect(messages(page)).toContainText("Half an ans");
  await page.getByRole("textbox", { name: "Reply" }).fill("And the bins");
  await button(page, "Queue").click();
  await expect(messages(page)).toContainText("Queued for the next stepAnd the bins");
  await button(page, "Stop").click();
  await expect(page.getByRole("status")).toHaveText("Stopped");
  await button(page, "Retry").click();
  await expect(messages(page).getByRole("alert")).toContainText("refused the API key");
  await page.getByRole("button", { name: "Model" }).click();
  await page.getByRole("option", { name: "openai:other" }).click();
  await button(page, "Retry with openai:other").click();
  await expect(messages(page)).toContainText(/Work.*Half an ans.*And the bins.*Stopped.*All done\./);
  await expect(messages(page)).not.toContainText("Queued");
  expect(calzone.model.requests.map(({ model }) => model)).toEqual(["scripted", "scripted", "other"]);
});

test("a fork goes on from its answer, and leaves the thread as it was", async ({ page, calzone }) => {
  await open(page, await calzone.ask("Name a colour", ["Red.", "Green.", "Blue."]));
  const reply = async (text, answer) => {
    await page.getByRole("textbox", { name: "Reply" }).fill(text);
    await page.keyboard.press("Enter");
    await expect(messages(page)).toContainText(answer);
  };
  await reply("Another", "Green.");
  await button(page, "Fork from here").first().click();
  await expect(page.getByRole("heading", { name: "Fork: Name a colour" })).toBeVisible();
  await reply("A colder one", "Blue.");
  expect(JSON.stringify(calzone.model.requests.at(-1))).not.toMatch(/Another|Green/);
  await expect(rows(page)).toHaveText([/Fork: Name a colour.*Blue/, /Name a colour.*Green/]);
});

test("the files that a run made can be previewed and downloaded, until their folder is revoked", async ({
  page,
  calzone,
}) => {
  await calzone.grant("out", "write");
  const write = (file_path, content) => call("write_file", { file_path, content });
  const id = await calzone.ask("Make files", [
    [
      write("/local/out/draft.md", "# Größe"),
      write("/draft/scratch.csv", 'sep=;\r\na;b\n"1;5";2\r\n'),
      write("/gone.txt", "x"),
    ],
    [call("move", { from: "/draft", to: "/final" })],
    [
      call("move", { from: "/local/out/draft.md", to: "/local/out/größe 1.md" }),
      call("delete", { file_path: "/gone.txt" }),
    ],
    "Made.",
  ]);
  await open(page, id);
  const files = page.getByRole("list", { name: "Files that it made" });
  await expect(files.getByRole("button")).toHaveText([/^scratch.csv/, /^größe 1.md/]);
  await card(files, "scratch.csv").click();
  await expect(dialog(page).getByRole("cell")).toHaveText(["1;5", "2"]);
  await page.keyboard.press("Escape");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    files.getByRole("link", { name: "größe" }).click(),
  ]);
  expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual([
    "größe 1.md",
    "# Größe",
  ]);
  await card(files, "größe").click();
  await expect(dialog(page).getByRole("heading", { name: "Größe", exact: true })).toBeVisible();
  await page.keyboard.press("Escape");
  await calzone.api("/grants/out", undefined, "DELETE");
  await card(files, "größe").click();
  await expect(dialog(page).getByRole("alert")).toContainText("/local/out");
});

test("Activity shows a skill inside a script as it goes, each with its own transcript", async ({ page, calzone }) => {
  await calzone.grant("mess", "write", { "a.pdf": "a" });
  const code = 'await tools.ls({ path: "/local" }); await tools.task({ subagent_type: "tidy", input: {} })';
  await open(page, await calzone.ask("Tidy by script", [[call("eval", { code })], "Tidied."], "waiting"));
  await page.keyboard.press(".");
  const branches = page.getByRole("treegrid").getByRole("row");
  const transcript = page.getByRole("region", { name: "Its transcript" });
  await expect(branches).toHaveText([/^Script.*Needs you/, /^Skilltidy.*Needs you/]);
  await expect(branches.last()).toHaveAttribute("aria-level", "2");
  await expect(transcript.getByRole("button")).toHaveText([/^List\/local/, /^Skilltidy/]);
  await branches.last().click();
  await expect(card(transcript, /^tidy__apply.*Needs you/)).toBeVisible();
  await button(cards(page), "Approve").click();
  await expect(transcript).toContainText("Moved 1 file");
  await expect(branches).toHaveText([/\d m?s$/, /\d m?s$/]);
});
