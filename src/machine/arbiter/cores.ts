import type { Tag } from "./claims.ts";
import { Line } from "./line.ts";

export interface CoreWish {
  /** The setting of the one who asks. Where studies differ, the largest counts. */
  cores: number;
  tag?: Tag;
}

export interface CoreLease {
  wish: CoreWish;
  grantedAt: number;
  release(): void;
}

/** Lets as many trials run as there are cores. A free one goes to the study that has the fewest, then to the first come. */
export class Cores {
  private readonly leases = new Set<CoreLease>();
  private readonly line = new Line<CoreWish, CoreLease>(() => this.serve());

  constructor(private readonly changed: () => void = () => {}) {}

  get held(): CoreLease[] {
    return [...this.leases];
  }

  get waiting(): { wish: CoreWish; since: number }[] {
    return this.line.all;
  }

  lease(wish: CoreWish, signal: AbortSignal): Promise<CoreLease> {
    return this.line.join(wish, signal);
  }

  private serve(): void {
    const heldBy = ({ tag }: CoreWish): number => this.held.filter(({ wish }) => wish.tag?.study === tag?.study).length;
    for (;;) {
      const [next] = this.line.all.sort((a, b) => heldBy(a.wish) - heldBy(b.wish));
      const cores = Math.max(...[...this.held, ...this.waiting].map(({ wish }) => wish.cores));
      if (!next || this.leases.size >= cores) break;
      const release = (): void => {
        if (this.leases.delete(lease)) this.serve();
      };
      const lease = { wish: next.wish, grantedAt: Date.now(), release };
      this.leases.add(lease);
      next.grant(lease);
    }
    this.changed();
  }
}
