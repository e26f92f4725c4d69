/** Keeps the few values that were last asked for. */
export class Recent<T> {
  private readonly values = new Map<string, T>();

  constructor(private readonly most: number) {}

  get(key: string): T | undefined {
    const value = this.values.get(key);
    return value === undefined ? undefined : this.set(key, value);
  }

  set(key: string, value: T): T {
    this.values.delete(key);
    this.values.set(key, value);
    for (const old of this.values.keys()) if (this.values.size > this.most) this.values.delete(old);
    return value;
  }
}
