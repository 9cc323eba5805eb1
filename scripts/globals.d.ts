// What `tsc` cannot learn from the scripts themselves.

declare const SETTINGS: [string, string, string[], string[], string]; // filled in by web/assets.py
declare var pe: any; // made by loader.js
declare var peShortcut: string | undefined; // the address of web/shortcut.py, if the server has it
declare var Plotly: any;
declare var katex: any;

// A selector's elements are of whichever kind the HTML from Python makes them.
interface ParentNode {
  querySelector(selectors: string): any;
  querySelectorAll(selectors: string): NodeListOf<any>;
}

// One listener on the window serves every element, and checks with `matches` which kind it has.
declare function addEventListener<Type extends string>(
  type: Type,
  listener: (event: Omit<Type extends keyof WindowEventMap ? WindowEventMap[Type] : any, "target"> & { target: any }) => unknown,
  options?: boolean | AddEventListenerOptions,
): void;
