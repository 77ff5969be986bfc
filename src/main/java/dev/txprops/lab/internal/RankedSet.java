package dev.txprops.lab.internal;

/** A set of small numbers that finds its n-th member 64 at a time, so that a tick need not look at every client. */
final class RankedSet {
    private final long[] words;
    private int size;

    RankedSet(int bound) {
        this.words = new long[bound / Long.SIZE + 1];
    }

    /** Adds a number that is not a member. */
    void add(int number) {
        words[number / Long.SIZE] |= 1L << (number % Long.SIZE);
        size++;
    }

    /** Removes a member. */
    void remove(int number) {
        words[number / Long.SIZE] &= ~(1L << (number % Long.SIZE));
        size--;
    }

    int size() {
        return size;
    }

    /** Returns the member that has {@code rank} smaller ones. */
    int get(int rank) {
        int word = 0;
        int toSkip = rank;
        while (toSkip >= Long.bitCount(words[word])) {
            toSkip -= Long.bitCount(words[word++]);
        }
        long bits = words[word];
        for (; toSkip > 0; toSkip--) {
            bits &= bits - 1;
        }
        return word * Long.SIZE + Long.numberOfTrailingZeros(bits);
    }
}
