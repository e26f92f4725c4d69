import type { App } from "../pages.tsx";

export function studyRoutes(_app: App): void {}
