package io.saring.transforms.ledger;

import org.jspecify.annotations.Nullable;

/**
 * What a delivery held when it was last read.
 *
 * @param rules the fingerprint of the settings under which it was read
 * @param unreadable why it could not be read to its end, in which case the tally is empty
 */
public record Reading(String rules, Tally tally, @Nullable String unreadable) {}
