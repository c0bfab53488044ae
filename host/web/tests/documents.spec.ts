import { call, dialog, expect, messages, open, test } from "./harness";

const isLoaded = (picture) =>
  expect.poll(() => picture.evaluate((it) => it.naturalWidth), { timeout: 60_000 }).toBeGreaterThan(0);

test("an answer's links open its files, its chart shows in place, and documents have previews", async ({
  page,
  calzone,
}) => {
  test.slow();
  await calzone.grant("out", "write", { "100% old.txt": "From before" });
  const series = [{ name: "Loaves", values: [3, 5] }];
  const sheets = [
    {
      name: "Sales",
      rows: [
        ["Shop", "Amount"],
        ["Harbour", 12.5],
      ],
      formats: ["", "0.00 €"],
    },
    { name: "Notes", rows: [["<b>Oven</b>"]] },
  ];
  const markdown = "# March\n\nFirst\n\n<!-- pagebreak -->\n\nSecond";
  const id = await calzone.ask("Report", [
    [
      call("office__chart", { path: "/local/out/sold.svg", kind: "bar", labels: ["A", "B"], series }),
      call("office__xlsx", { path: "/local/out/March sales.xlsx", sheets }),
      call("office__pdf", { path: "/local/out/report.pdf", markdown }),
      call("office__docx", { path: "/local/out/letter.docx", markdown }),
    ],
    "![Sold](/local/out/sold.svg) [book](/local/out/March%20sales.xlsx), [report](report.pdf), `/local/out/letter.docx`, " +
      "[old](<file:///local/out/100% old.txt>), [absent](/local/out/absent.txt), found with `/\\.(pdf|docx)$/`",
  ]);
  await open(page, id);
  await expect(page.getByRole("region", { name: "Result" }).getByRole("button")).toHaveCount(4);
  await isLoaded(messages(page).getByRole("img", { name: "Sold" }));
  const follow = async (name) => {
    if (await dialog(page).count()) await dialog(page).getByRole("button", { name: "Close" }).click();
    await messages(page).getByRole("button", { name, exact: true }).click();
  };

  await follow("book");
  await expect(dialog(page).getByRole("row")).toHaveText(["AB", "1ShopAmount", "2Harbour12.50 €"], { timeout: 60_000 });
  await dialog(page).getByRole("radio", { name: "Notes" }).click();
  await expect(dialog(page).getByRole("row")).toHaveText(["A", "1<b>Oven</b>"]);
  await follow("report");
  await isLoaded(dialog(page).getByRole("img", { name: "Page 1" }));
  await expect(dialog(page).getByRole("img", { name: /^Page/ })).toHaveCount(2);
  await follow("/local/out/letter.docx");
  await expect(dialog(page).getByRole("heading", { name: "March" })).toBeVisible();
  await follow("old");
  await expect(dialog(page)).toContainText(/From before.*as it is now/s);
  await follow("absent");
  await expect(dialog(page)).toContainText("does not exist");
});

test("a preview keeps one column and inline drawings, and says when its version has gone", async ({
  page,
  calzone,
}) => {
  await calzone.grant("out", "write");
  const write = (name, content) => call("write_file", { file_path: `/local/out/${name}`, content });
  const drawing = '<h1>Sales</h1><svg viewBox="0 0 4 2" width="80"><rect width="4" height="2" fill="red"/></svg>';
  const files = [
    write("prices.csv", "price\n12,50\n7,20\n9,10\n"),
    write("report.html", drawing),
    write("a.txt", "Mine"),
    write("C#/notes.md", "[onward](next.txt)"),
    write("C#/next.txt", "In the same folder"),
  ];
  await open(page, await calzone.ask("Write", [files, "Done."]));
  const show = async (name) => {
    await page.keyboard.press("Escape");
    await page.getByRole("region", { name: "Result" }).getByRole("button", { name }).click();
  };
  await page.getByRole("button", { name: /^prices/ }).click();
  await expect(dialog(page).getByRole("cell")).toHaveText(["12,50", "7,20", "9,10"]);
  await show(/^report/);
  expect(await page.frameLocator("iframe").locator("rect").boundingBox()).toMatchObject({ width: 80, height: 40 });
  calzone.write("out/a.txt", "Yours");
  await show(/^a.txt/);
  await expect(dialog(page)).toContainText("The version that this run wrote has gone");
  await show(/^notes/);
  await dialog(page).getByRole("button", { name: "onward" }).click();
  await expect(dialog(page)).toContainText("In the same folder");
});
