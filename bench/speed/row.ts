export interface Row {
  what: string;
  ours: number;
  baseline: number;
  unit: string;
  against: string;
  ratio: number;
  target: string;
  /** Null for a row that only reports. */
  met: boolean | null;
}

export type Part = () => Promise<Row[]>;
