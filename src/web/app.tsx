import { Hono } from "hono";
import { ErrorPage, SignInPage } from "../../views/errors.tsx";
import { BadInput } from "../platform/errors.ts";
import { explain } from "../platform/system-errors.ts";
import { assets } from "./assets.ts";
import { strictHeaders } from "./guards/headers.ts";
import { signedIn, signIn, signOut } from "./guards/session.ts";
import { sameSite } from "./guards/site.ts";
import { boundedBody } from "./guards/size.ts";
import type { Env, Lab, Visit } from "./lab.ts";
import { type App, action, render, wantsJson } from "./pages.tsx";
import { notFound, Refusal } from "./refusal.ts";
import { fileRoutes } from "./routes/files.tsx";
import { paperRoutes } from "./routes/paper.tsx";
import { resourceRoutes } from "./routes/resources.tsx";
import { reviewRoutes } from "./routes/review.tsx";
import { startRoutes } from "./routes/start.tsx";
import { studiesRoutes } from "./routes/studies.tsx";
import { studyRoutes } from "./routes/study.tsx";
import { taskRoutes } from "./routes/tasks.tsx";
import { trialRoutes } from "./routes/trials.tsx";
import { eventRoutes } from "./stream.ts";

const ROUTES = [
  eventRoutes,
  studiesRoutes,
  startRoutes,
  taskRoutes,
  studyRoutes,
  trialRoutes,
  fileRoutes,
  paperRoutes,
  reviewRoutes,
  resourceRoutes,
];

export function createApp(lab: Lab, allowedHosts: string[] = []): App {
  const app = new Hono<Env>();
  app.use((c, next) => {
    c.set("lab", lab);
    return next();
  });
  app.use(strictHeaders, sameSite(allowedHosts));

  // These need no token, and say nothing of the home.
  app.get("/healthz", (c) => c.json({ ok: true }));
  app.get("/assets/:version/:name", serveAsset);
  app.on("POST", ["/sign-in", "/api/sign-in"], boundedBody);
  action(app, "/sign-in", (c, fields) => {
    signIn(c, fields.text("token"));
    return { url: /^\/(?![/\\])[!-~]*$/.test(fields.text("next")) ? fields.text("next") : "/" };
  });

  app.use(signedIn, boundedBody);
  action(app, "/sign-out", (c) => {
    signOut(c);
    return { url: "/" };
  });
  for (const declare of ROUTES) declare(app);
  app.notFound((c) => showError(notFound("There is no such page."), c));
  app.onError(showError);
  return app;
}

function serveAsset(c: Visit): Response {
  const { version, files } = assets();
  const asset = files.get(c.req.param("name") ?? "");
  if (!asset) throw notFound("There is no such file.");
  const cache = c.req.param("version") === version ? "max-age=31536000, immutable" : "no-store";
  return c.body(asset.content, 200, { "Content-Type": asset.type, "Cache-Control": cache });
}

function showError(error: Error, c: Visit): Response {
  const failure = explain(error);
  const status = failure instanceof Refusal ? failure.status : failure instanceof BadInput ? 400 : 500;
  const problem = { error: failure.message, remedy: failure.remedy };
  if (status === 500)
    c.var.lab.report({
      label: `${c.req.path}: ${process.env.RESEARCH_DEBUG === "1" ? Bun.inspect(error) : failure.message}`,
    });
  if (wantsJson(c)) return c.json(problem, status);
  if (status !== 401) return render(c, <ErrorPage status={status} {...problem} />, status);
  const attempted = c.req.method === "POST" || c.req.query("token") !== undefined;
  const linked = c.req.header("sec-fetch-site") === "cross-site";
  return render(
    c,
    <SignInPage
      problem={attempted ? problem : undefined}
      linked={linked}
      next={attempted ? "/" : new URL(c.req.url).pathname}
    />,
    status,
  );
}
