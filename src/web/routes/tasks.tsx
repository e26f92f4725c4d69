import { TaskPage } from "../../../views/task.tsx";
import type { Visit } from "../lab.ts";
import { type App, action, page } from "../pages.tsx";
import { notFound } from "../refusal.ts";
import type { Task } from "../tasks.ts";

export function taskRoutes(app: App): void {
  app.get("/tasks/:task", async (c, next) => {
    const { outcome } = taskOf(c);
    if (!outcome || outcome.summary) return next();
    return c.req.header("hx-request")
      ? c.body(null, 204, { "HX-Redirect": outcome.url })
      : c.redirect(outcome.url, 303);
  });
  page(app, "/tasks/:task", taskOf, (task) => <TaskPage task={task} />);
  action(app, "/tasks/:task/cancel", async (c) => {
    const task = taskOf(c);
    await c.var.lab.tasks.cancel(task.id);
    return { url: `/tasks/${task.id}`, value: task };
  });
}

function taskOf(c: Visit): Task {
  const task = c.var.lab.tasks.find(c.req.param("task") ?? "");
  if (task) return task;
  throw notFound(
    "That task is no longer known.",
    "The server has been restarted since. Whatever it made is still there.",
  );
}
