import { button, call, cards, dialog, expect, item, region, test as base } from "./harness";
import { findChromium, WHOLE_BROWSERS } from "./harness/chromium.js";
import { untilShown } from "./harness/notifications";
import { deliverPush, WITH_PUSH } from "./harness/push";

const test = base.extend(WITH_PUSH);

// The headless shell shows no notifications.
test.use({ launchOptions: { executablePath: findChromium(WHOLE_BROWSERS) }, permissions: ["notifications"] });

const section = (page) => region(page, "Push");
const toggle = (page) => page.getByRole("switch", { name: "Push to this device" });
const devices = (page) => page.getByRole("list", { name: "Devices that get pushes" }).getByRole("listitem");
const askHowMuch = (calzone) => calzone.ask("Order", [[call("ask_user", { question: "How much?" })]], "waiting");

async function switchOn(page, calzone) {
  await page.goto(`${calzone.url}/settings/notifications`);
  await page.evaluate(async () => void (await navigator.serviceWorker.ready));
  await toggle(page).click();
  await expect(toggle(page)).toBeChecked();
}

function shown(context) {
  return context.serviceWorkers()[0].evaluate(async () => {
    const all = await globalThis.registration.getNotifications();
    return all.map(({ title, body, data, tag }) => ({ title, body, url: data, tag }));
  });
}

/** Taps the notification, and returns the addresses of the windows that the worker opened. */
function tap(context) {
  return context.serviceWorkers()[0].evaluate(async () => {
    // A browser lets only a real tap open or focus a window, or keep the worker alive.
    const opened = [];
    globalThis.clients.openWindow = async (url) => opened.push(url);
    globalThis.WindowClient.prototype.focus = async () => undefined;
    const [notification] = await globalThis.registration.getNotifications();
    const event = new globalThis.NotificationEvent("notificationclick", { notification });
    await new Promise((waitUntil) => dispatchEvent(Object.assign(event, { waitUntil })));
    return opened;
  });
}

test("a push shows what is asked with no tab open, and a tap opens its card", async ({
  page,
  context,
  calzone,
  pushService,
}) => {
  await switchOn(page, calzone);
  expect(await page.evaluate(() => localStorage.getItem("subscribed with"))).toBe((await calzone.api("/push")).key);
  const blank = await context.newPage();
  await page.close();
  const push = (text) => untilShown(context.serviceWorkers()[0], 1, () => deliverPush(blank, calzone.url, text));

  const id = await askHowMuch(calzone);
  await expect.poll(() => pushService.messages).toMatchObject([{ url: `/action/${id}`, tag: id }]);
  const [message] = pushService.messages;
  expect(message.body).toContain("How much?");
  await push(JSON.stringify(message));
  expect(await shown(context)).toEqual([message]);
  expect(await tap(context)).toEqual([`/action/${id}`]);
  await expect.poll(() => shown(context)).toEqual([]);

  await blank.goto(`${calzone.url}/settings/notifications`);
  await expect(toggle(blank)).toBeChecked();
  await push(JSON.stringify(message));
  expect(await shown(context)).toHaveLength(1);
  expect(await tap(context)).toEqual([]);
  await expect(cards(blank)).toContainText("How much?");

  await push("not JSON");
  await expect.poll(() => shown(context)).toMatchObject([{ title: "Calzone", url: "/all" }]);
});

test("the page announces only what no push does", async ({ page, context, calzone, pushService }) => {
  await switchOn(page, calzone);
  await page.getByRole("checkbox", { name: "When work lands in Unread" }).click();
  await expect.poll(async () => (await calzone.api("/push")).subscriptions).toMatchObject([{ unread: false }]);
  await page.goto(`${calzone.url}/settings/general`);
  const looked = page.waitForResponse("**/api/threads?queue=action");
  await page.getByRole("switch", { name: "Notifications" }).click();
  await looked;
  // A headless tab never loses the focus by itself.
  await page.evaluate(() => dispatchEvent(new Event("blur")));

  const [asking, done] = await untilShown(page, 1, async () => [
    await askHowMuch(calzone),
    await calzone.ask("Bake", ["It is baked."]),
  ]);
  // The page announces the older thread first, so that one would be showing by now.
  expect(await shown(context)).toMatchObject([{ tag: done }]);
  await expect.poll(() => pushService.messages).toMatchObject([{ tag: asking }]);
});

test("devices are tested and removed, and this one is switched off", async ({ page, calzone, pushService }) => {
  await calzone.api("/push/subscriptions", { ...pushService.subscription("phone"), action: true, unread: false });
  await switchOn(page, calzone);
  await expect(devices(page)).toHaveText([/lands in Action\./, /This device/]);
  const own = item(section(page), /This device/);
  pushService.status = 403;
  await button(own, "Send a test").click();
  await expect(own.getByRole("alert")).toContainText("403");
  pushService.status = 201;
  await button(own, "Send a test").click();
  await expect(own).toContainText("The test was delivered");
  await expect(section(page).getByRole("alert")).toHaveCount(0);
  expect(pushService.messages).toHaveLength(1);

  await calzone.api("/push/subscriptions", { ...pushService.subscription("sold"), action: true, unread: true });
  pushService.status = 410;
  await button(item(section(page), "Action or Unread"), "Send a test").click();
  await expect(page.getByText("has ended its subscription").last()).toBeVisible();
  await expect(devices(page)).toHaveCount(2);

  await button(devices(page).first(), "Remove").click();
  await button(dialog(page), "Remove").click();
  await expect(devices(page)).toHaveText([/This device/]);
  await toggle(page).click();
  await expect(toggle(page)).not.toBeChecked();
  expect((await calzone.api("/push")).subscriptions).toEqual([]);
  await expect.poll(() => page.evaluate(() => localStorage.getItem("subscribed with"))).toBeNull();
});

test("a browser whose push service fails says so, and stays off", async ({ page, calzone, pushService }) => {
  await page.goto(`${calzone.url}/settings/notifications`);
  await page.evaluate(async () => {
    await navigator.serviceWorker.ready;
    window.PushManager.prototype.subscribe = () => Promise.reject(new Error("push service error"));
  });
  await toggle(page).click();
  await expect(section(page).getByRole("alert")).toContainText(/could not sign up.*push service error/);
  await expect(toggle(page)).not.toBeChecked();
  expect([(await calzone.api("/push")).subscriptions, pushService.messages]).toEqual([[], []]);
});

for (const [browser, pretend, words] of [
  [
    "on plain HTTP",
    () => Object.defineProperty(window, "isSecureContext", { value: false }),
    "Open Calzone over HTTPS",
  ],
  [
    "on an iPhone",
    () => {
      delete window.PushManager;
      Object.defineProperties(navigator, { userAgent: { value: "iPhone" }, maxTouchPoints: { value: 5 } });
    },
    "Add to Home Screen",
  ],
  [
    "that blocks notifications",
    () => Object.defineProperty(window.Notification, "permission", { value: "denied" }),
    "Allow them in its site settings",
  ],
]) {
  test(`a browser ${browser} is told what to do`, async ({ page, calzone }) => {
    await page.addInitScript(pretend);
    await page.goto(`${calzone.url}/settings/notifications`);
    await expect(section(page)).toContainText(words);
    await expect(toggle(page)).toHaveCount(0);
  });
}
