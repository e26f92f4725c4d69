import type { App } from "../pages.tsx";

export function reviewRoutes(_app: App): void {}
