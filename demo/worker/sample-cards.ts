import decks from "../../samples/learner-cards.json";

/**
 * Card text for samples/learner.csv, whose ids start at 1. Each note has a forward and a reverse
 * card.
 */
export const SAMPLE_CARDS = decks.flatMap(({ deck, front, reverse, cards }) =>
  cards.split(", ").flatMap((note) => {
    const [subject, answer] = note.split("=");
    return [
      { deck, front: front.replace("_", subject), back: answer },
      { deck, front: reverse.replace("_", answer), back: subject },
    ];
  }),
);
