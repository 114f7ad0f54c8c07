// Takes the README's picture: the demo, with a question waiting. Run it with `npm run screenshot`.

import { fileURLToPath } from "node:url";
import { LAPTOP, Table } from "./harness.js";

const table = new Table();
try {
  await table.start();
  await table.api("/api/demo", {});
  await table.api("/api/commands", { line: "hit Tam 25 slashing crit", dice: "ask" });
  table.page = await table.newPage({ ...LAPTOP, colorScheme: "dark" });
  await table.visit("/");
  await table.page.getByRole("button", { name: "Mira", exact: true }).click();
  await table.page.getByRole("combobox", { name: "Command" }).fill("hit hill 14 sl");
  await table.page.getByText("Enter: Hill Giant").waitFor();
  await table.caughtUp();
  await table.page.screenshot({ path: fileURLToPath(new URL("../../docs/table.png", import.meta.url)) });
} finally {
  await table.close();
}
