/** What the desktop app tells the page in its window. A release of either must work with the other's later ones. */
interface Desktop {
  /** Where to go once signed in. */
  start: string | null;
  /** The system's own picker. Absent where the server is another computer. */
  pickFolder?: (from: string) => Promise<string | null>;
}

export const DESKTOP = (window as { calzoneDesktop?: Desktop }).calzoneDesktop;
