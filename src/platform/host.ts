import { Failure } from "./errors.ts";

export function requireSupportedPlatform(host: { platform: string; arch: string } = process): void {
  if (host.platform === "linux" && host.arch === "x64") return;
  throw new Failure(
    `research runs on Linux x86-64 only, and this is ${host.platform} ${host.arch}. Nothing was downloaded.`,
    "Use a Linux x86-64 machine or virtual machine, or build the project's Dockerfile; on Windows, use WSL2.",
  );
}
