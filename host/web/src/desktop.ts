/** The desktop app gives this to the page in its window. Each must keep working with later releases of the other. */
interface Desktop {
  /** The page goes to this address once it is signed in. */
  start: string | null;
  /** Opens the system's folder picker. It is absent if the server is on another computer. */
  pickFolder?: (from: string) => Promise<string | null>;
}

export const DESKTOP = (window as { calzoneDesktop?: Desktop }).calzoneDesktop;
