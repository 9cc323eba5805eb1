// Written by `python -m scripts.protocol`.
export interface Request {
  id: string;
  action: string;
  query: Record<string, string>;
  fields: Record<string, string>;
  presses: Record<string, string>;
  files: Record<string, string>;
  page?: string;
  have: string[];
}
export interface Orders {
  amended: Record<string, string>;
  remembered: Record<string, [string, boolean]>;
  destination: string;
  replaces: boolean;
  filename: string;
}
export interface Layout {
  place: string;
  slots: string[];
  own: string[];
  looks: Record<string, boolean>;
  stateless: string | null;
  reads: string[];
}
export interface Reply {
  place: string;
  slots: string[];
  own: string[];
  looks: Record<string, boolean>;
  stateless: string | null;
  reads: string[];
  id: string | null;
  opened: number;
  query: Record<string, string>;
  crowded: boolean;
  pieces: Record<string, string[]>;
  orders: Orders[];
  needs?: string;
  problem?: string;
}
