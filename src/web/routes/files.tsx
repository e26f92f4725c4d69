import type { App } from "../pages.tsx";

export function fileRoutes(_app: App): void {}
