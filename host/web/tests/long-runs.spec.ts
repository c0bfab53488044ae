import { button, call, expect, gate, messages, open, pickModel, plan, region, rows, test, usage } from "./harness";

const STEPS = ["Count the flour", "Ask <b>the mill</b>", "Order"];

test("a plan shows as a checklist, and in its row until it is finished", async ({ page, calzone }) => {
  const [first, second] = [gate(), gate()];
  const turns = [[plan(STEPS, 1)], [first, plan(STEPS, 3)], [second, "Ordered."]];
  await open(page, await calzone.ask("Restock", turns, "running"));
  const shown = region(page, "Plan");
  await expect(shown.getByRole("listitem")).toHaveText([
    "Done: Count the flour",
    "Under way: Ask <b>the mill</b>",
    "To do: Order",
  ]);
  await expect(rows(page)).toContainText("1 of 3Ask <b>the mill</b>");
  first.open();
  await expect(shown).toContainText("3 of 3 done");
  await expect(rows(page)).toContainText("3 of 3");
  second.open();
  await expect(rows(page)).toContainText("Ordered.");
  await expect(rows(page)).not.toContainText("of 3");
  await button(messages(page), /^Plan 1 of 3 done/).click();
  await expect(messages(page).getByRole("listitem").last()).toHaveText("To do: Order");

  await calzone.ask("Give up", [[plan(STEPS, 2)], "The mill is closed."]);
  await expect(rows(page).first()).toContainText("2 of 3The mill is closed.");
});

test("the model changes in the middle of a run, to one of hundreds or to a typed name", async ({ page, calzone }) => {
  calzone.model.names = Array.from({ length: 400 }, (_, at) => `model-${at}`);
  const [held, look] = [gate(), call("ls", { path: "/" })];
  await open(page, await calzone.ask("Work", [["Looking.", held, look], "Found.", "Again.", "Back."], "running"));
  await expect(messages(page)).toContainText("Looking.");
  await page.reload();
  await button(page, "Model: openai:scripted").click();
  await expect(page.getByText("341 more. Type to narrow them.")).toBeVisible();
  await page.keyboard.type("model-399");
  await expect(page.getByRole("option")).toHaveText(["openai:model-399"]);
  await page.keyboard.press("Enter");
  await expect(messages(page)).toContainText("You switched to openai:model-399.");
  held.open();
  await expect(messages(page)).toContainText("Found.");

  async function reply(answer) {
    await page.getByRole("textbox", { name: "Reply" }).fill("More");
    await page.keyboard.press("Enter");
    await expect(messages(page)).toContainText(answer);
  }
  await pickModel(page, "openai:unlisted");
  await expect(messages(page)).toContainText("You switched to openai:unlisted.");
  await reply("Again.");
  await button(page, "Model: openai:unlisted").click();
  await page.getByRole("option", { name: "The default" }).click();
  await expect(messages(page)).toContainText("You switched to the default model.");
  await reply("Back.");
  expect(calzone.model.requests.map(({ model }) => model)).toEqual(["scripted", "model-399", "unlisted", "scripted"]);
});

test("an outage shows its cause and its next try, and can be tried now", async ({ page, calzone }) => {
  calzone.model.isDown = true;
  await open(page, await calzone.ask("Work", ["Back at work."], "sleeping"));
  await expect(region(page, "Outage")).toContainText(/The scripted model is down.*It tries again in \d+ (s|min)/);
  calzone.model.isDown = false;
  await button(page, "Try now").click();
  await expect(messages(page)).toContainText(/It waited for the provider.*Back at work\./);
  await expect(region(page, "Outage")).toHaveCount(0);
});

test("a summary is folded, and the turns that it stands for stay", async ({ page, calzone }) => {
  await open(page, await calzone.outgrowContext("They spoke of **rye**."));
  await expect(messages(page)).not.toContainText("They spoke of");
  await button(page, "Earlier turns were summarised").first().click();
  await expect(messages(page).locator("strong", { hasText: "rye" })).toBeVisible();
  await expect(messages(page)).toContainText("Plan the winter menu");
});

test("a thread of 2,000 steps draws few of them, and takes a reply", async ({ page, calzone }) => {
  const turn = (at) => [...Array.from({ length: 49 }, (_, n) => call("ls", { path: `/${at}-${n}` })), plan(STEPS, 1)];
  const turns = Array.from({ length: 40 }, (_, at) => [...turn(at), usage(1000, 10)]);
  await calzone.api("/prices", { model: "openai:scripted", window: 10_000_000 }, "PUT");
  await open(page, await calzone.ask("Look everywhere", [...turns, "Nothing there.", "Still here."]));
  await expect(messages(page).getByText("Nothing there.")).toBeInViewport();
  expect(await messages(page).getByRole("button").count()).toBeLessThan(60);
  await page.getByRole("textbox", { name: "Reply" }).fill("And now?");
  await page.keyboard.press("Enter");
  await expect(messages(page).getByText("Still here.")).toBeInViewport();
  await messages(page).hover();
  await page.mouse.wheel(0, -1_000_000);
  await expect(messages(page).getByText("Look everywhere")).toBeInViewport();
});
