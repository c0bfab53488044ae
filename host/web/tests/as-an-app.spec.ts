import { button, call, expect, row, test } from "./harness";
import { findChromium, WHOLE_BROWSERS } from "./harness/chromium.js";
import { untilShown } from "./harness/notifications";

// The headless shell neither notifies nor installs.
test.use({ launchOptions: { executablePath: findChromium(WHOLE_BROWSERS) } });

test("what lands while the user is elsewhere makes a notification and a badge", async ({ page, context, calzone }) => {
  await context.grantPermissions(["notifications"]);
  await calzone.ask("Old news", ["Done."]);
  await page.goto(`${calzone.url}/settings/general`);
  const looked = page.waitForResponse("**/api/threads?queue=action");
  await page.getByRole("switch", { name: "Notifications" }).click();
  await looked;
  // A headless tab never loses the focus by itself.
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  const [done, asking] = await untilShown(page, 2, async () => [
    await calzone.ask("Bake", ["It is baked."]),
    await calzone.ask("Order", [[call("ask_user", { question: "How much?" })]], "waiting"),
  ]);
  const shown = async () => {
    const all = await (await navigator.serviceWorker.ready).getNotifications();
    return all.map(({ title, body, data }) => [title, body, data]).sort();
  };
  expect(await page.evaluate(shown)).toEqual([
    ["Finished: Bake", "It is baked.", `/unread/${done}`],
    ["Needs you: Order", "How much?", `/action/${asking}`],
  ]);
  await expect(page).toHaveTitle("(1 in Action, 2 unread) Calzone");
  await expect(page.locator("link[rel=icon]")).toHaveAttribute("href", "/icon-action.svg");

  Object.assign(calzone.model, { isDown: true, retryAfter: 900 });
  const waiting = await untilShown(page, 1, () => calzone.ask("Wait", [], "sleeping"));
  const isDown = ["Its model doesn't answer: Wait", expect.stringContaining("is down"), `/unread/${waiting}`];
  expect(await page.evaluate(shown)).toContainEqual(isDown);
  await page.goto(`${calzone.url}/unread`);
  await expect(row(page, "Wait")).toContainText(/Sleeping.*is down/);
});

test("Chromium finds the page fit to install", async ({ playwright, launchOptions, calzone }) => {
  // It never offers that in the private window that other tests use.
  const context = await playwright.chromium.launchPersistentContext(`${calzone.root}/profile`, launchOptions);
  const page = await context.newPage();
  await page.goto(await calzone.link());
  await expect(button(page, "New task")).toBeVisible();
  const devtools = await context.newCDPSession(page);
  expect(await devtools.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
  expect(await devtools.send("Page.getAppManifest")).toMatchObject({ errors: [], manifest: { name: "Calzone" } });
  await context.close();
});
