// Anki's deck names, with `::` between levels.

export const ALL_DECKS = "";

export const splitDeckPath = (deck: string): string[] =>
  deck === ALL_DECKS ? [] : deck.split("::");

/** Returns the selector of the cards directly in `deck`. Anki allows no deck with that name. */
export const excludeSubdecks = (deck: string): string => `${deck}::`;

/** `selector` is ALL_DECKS, a deck name, or a result of `excludeSubdecks`. */
export const isInDeck = (deck: string, selector: string): boolean =>
  selector === ALL_DECKS ||
  deck === selector ||
  deck.startsWith(`${selector}::`) ||
  excludeSubdecks(deck) === selector;

export const formatDeckPath = (deck: string): string => splitDeckPath(deck).join(" › ");

/** Returns the first `depth` levels of `deck`, or all of them if it has fewer. */
export const truncateDeckPath = (deck: string, depth: number): string =>
  splitDeckPath(deck).slice(0, depth).join("::");

/** Returns `decks` and all their ancestors in pre-order. */
export function listDeckTree(decks: Iterable<string>): string[] {
  const paths = [...new Set(decks)].flatMap((deck) =>
    splitDeckPath(deck).map((_, i) => truncateDeckPath(deck, i + 1)),
  );
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...new Set(paths)].sort((a, b) => {
    const [levelsA, levelsB] = [splitDeckPath(a), splitDeckPath(b)];
    const level = levelsA.findIndex((name, i) => name !== levelsB[i]);
    return level < 0 ? -1 : compare(levelsA[level], levelsB[level] ?? "");
  });
}

const listSuffixes = (deck: string): string[] =>
  splitDeckPath(deck).map((_, i, levels) => levels.slice(-1 - i).join("::"));

/**
 * Maps each deck selector, in tree order, to the shortest suffix of its path that is unique. A full
 * path can be wider than a mobile viewport.
 */
export function labelDecks(cardDecks: Iterable<string>): Map<string, string> {
  const decksWithCards = new Set(cardDecks);
  const tree = listDeckTree(decksWithCards);
  const suffixGroups = Map.groupBy(tree.flatMap(listSuffixes), (suffix) => suffix);
  const labels = new Map<string, string>();
  tree.forEach((deck, i) => {
    const uniqueSuffix = listSuffixes(deck).find(
      (suffix) => suffixGroups.get(suffix)?.length === 1,
    );
    const label = formatDeckPath(uniqueSuffix ?? deck);
    labels.set(deck, label);
    if (decksWithCards.has(deck) && isInDeck(tree[i + 1] ?? ALL_DECKS, deck))
      labels.set(excludeSubdecks(deck), `${label} (without subdecks)`);
  });
  return labels;
}
