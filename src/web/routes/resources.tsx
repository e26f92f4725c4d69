import type { App } from "../pages.tsx";

export function resourceRoutes(_app: App): void {}
