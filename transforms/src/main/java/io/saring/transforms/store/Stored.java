package io.saring.transforms.store;

import java.io.Serializable;
import java.time.Instant;

/**
 * An object as it was when listed.
 *
 * @param stamp text that differs after any write to the object
 */
public record Stored(String key, long size, Instant modified, String stamp)
    implements Serializable {}
