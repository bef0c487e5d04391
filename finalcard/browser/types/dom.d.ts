// The types of what render/dom.js takes and builds.

declare namespace Dom {
  /** Null, false and empty ones are skipped. */
  type Child = Node | string | number | boolean | null | undefined | Child[];

  /** The element that a selector such as "button.btn" names. */
  type Named<Selector> = Selector extends `${infer Tag}.${string}`
    ? Named<Tag>
    : Selector extends keyof HTMLElementTagNameMap
      ? HTMLElementTagNameMap[Selector]
      : HTMLElement;

  /** An event, as the listener on `Owner` gets it. */
  type Heard<Kind, Owner = HTMLElement> = Kind & {
    currentTarget: Owner;
    target: Owner extends HTMLInputElement ? Owner : HTMLElement;
  };

  type Attributes<Owner = HTMLElement> = {
    [Name in keyof HTMLElementEventMap as `on${Name}`]?: (
      event: Heard<HTMLElementEventMap[Name], Owner>,
    ) => void;
  } & Record<string, unknown>;
}

// The pages look up and listen to HTML elements only, which saves a cast at each use.
interface ParentNode {
  querySelector<Selector extends string>(selector: Selector): Dom.Named<Selector> | null;
  querySelectorAll<Selector extends string>(selector: Selector): NodeListOf<Dom.Named<Selector>>;
}

interface Document {
  readonly activeElement: HTMLElement | null;
  addEventListener<Name extends keyof DocumentEventMap>(
    name: Name,
    listener: (event: Dom.Heard<DocumentEventMap[Name]>) => void,
    options?: AddEventListenerOptions,
  ): void;
}
