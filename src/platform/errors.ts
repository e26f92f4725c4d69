/** An error that a user can act on. The command line prints the cause and the remedy, and no stack trace. */
export class Failure extends Error {
  readonly exitCode: number = 1;

  constructor(
    message: string,
    readonly remedy: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The user asked for something malformed or impossible. */
export class BadInput extends Failure {
  override readonly exitCode = 2;
}

/** Ctrl-C or `research stop`. Every abort signal in the product carries one as its reason. */
export class Interrupted extends Failure {
  override readonly exitCode = 130;

  constructor(message = "Interrupted.", remedy = "Run `research resume` to go on.") {
    super(message, remedy);
  }
}

/** The study is not stopping: the next owner goes on with it. */
export class HandedOver extends Interrupted {
  constructor() {
    super("Handed to another process.");
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
