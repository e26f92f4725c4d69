import { readFileSync } from "node:fs";
import { FILE_POLICY } from "../guards/headers.ts";
import type { App } from "../pages.tsx";
import { notFound } from "../refusal.ts";
import { openStudy } from "../workspace.ts";

export function paperRoutes(app: App): void {
  app.get("/studies/:id/paper/figures/:anchor/image", (c) => {
    const study = openStudy(c.var.lab.settings.home, c.req.param("id"));
    const svg = study.withFile(`paper/figures/${c.req.param("anchor")}.svg`, (descriptor) => readFileSync(descriptor));
    if (!svg) throw notFound("The paper has no such figure.");
    return c.body(svg, 200, { "Content-Type": "image/svg+xml", "Content-Security-Policy": FILE_POLICY });
  });
}
