import { studyUrl } from "../study-frame.tsx";

/** Where the parts of a paper lead: on the server, or in a static export. */
export interface Addresses {
  fact(id: string): string;
  citation(id: string): string;
  image(anchor: string): string;
  /** The values that a figure draws. */
  figure(anchor: string): string;
  /** A reference's own address is then plain text. */
  unlinked?: boolean;
}

export function servedAddresses(id: string): Addresses {
  const base = studyUrl(id);
  return {
    fact: (fact) => `${base}/facts?id=${encodeURIComponent(fact).replaceAll("%2F", "/")}`,
    citation: (citation) => `${base}/paper/citations/${citation}`,
    image: (anchor) => `${base}/paper/figures/${anchor}/image`,
    figure: (anchor) => `${base}/paper/figures/${anchor}`,
  };
}
