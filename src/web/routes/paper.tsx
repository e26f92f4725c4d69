import type { App } from "../pages.tsx";

export function paperRoutes(_app: App): void {}
