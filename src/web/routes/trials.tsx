import type { App } from "../pages.tsx";

export function trialRoutes(_app: App): void {}
