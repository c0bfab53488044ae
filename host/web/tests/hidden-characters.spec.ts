import { dialog, expect, item, open, rows, test } from "./harness";
import { reveal } from "../src/text/reveal";

test("direction marks, soft hyphens and variation selectors are spelled out where they have no use", () => {
  for (const [text, shown] of [
    ["mv \u200f1 \u200e2 \u061c3", "mv ‹U+200F›1 ‹U+200E›2 ‹U+061C›3"],
    ["# שלום\nmv \u200f1 2", "# שלום\nmv ‹U+200F›1 2"],
    ["pay\u00adroll", "pay‹U+00AD›roll"],
    ["a\ufe0f1\ufe00b\u{e0100}", "a‹U+FE0F›1‹U+FE00›b‹U+E0100›"],
    ["❤\ufe0f\ufe01\u{e0101}", "❤\ufe0f‹U+FE01›‹U+E0101›"],
  ])
    expect(reveal(text)).toBe(shown);
});

test("right-to-left text, emoji and variants of ideographs are left as they are", () => {
  for (const text of [
    "שפת C++\u200e היא",
    "\u061c12 مرحبا\u200f",
    "❤\ufe0f 1\ufe0f\u20e3 🏳\ufe0f\u200d🌈",
    "葛\u{e0100}",
  ])
    expect(reveal(text)).toBe(text);
});

test("a thread's title and snippet, and a granted path, spell out what they hide", async ({ page, calzone }) => {
  const title = "Open ‹U+202E›gnp.exe";
  await open(page, await calzone.ask("Open \u202egnp.exe", ["It is \u202enepo"]));
  await expect(rows(page)).toContainText(title);
  await expect(rows(page)).toContainText("It is ‹U+202E›nepo");
  await expect(page.getByRole("heading", { name: title })).toBeVisible();
  await page.keyboard.press("Control+k");
  await dialog(page).getByRole("combobox").fill("Open");
  await expect(page.getByRole("option", { name: title })).toBeVisible();

  await calzone.grant("a\u202eb/notes", "read");
  await page.goto(`${calzone.url}/settings/files`);
  await expect(item(page, "/local/notes")).toContainText("a‹U+202E›b/notes");
});
