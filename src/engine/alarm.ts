/** A sleep that can be cut short. Racing a timer against a promise that lasts all night would pile up its listeners. */
export class Alarm {
  ring: () => void = () => {};

  sleep(ms: number): Promise<void> {
    return new Promise((wake) => {
      const timer = setTimeout(wake, ms);
      this.ring = () => {
        clearTimeout(timer);
        wake();
      };
    });
  }
}
