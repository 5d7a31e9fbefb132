package io.saring.transforms.source;

import io.saring.transforms.store.Store;
import io.saring.transforms.store.Stored;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file to store in raw as a new delivery.
 *
 * @param id the delivery's id
 * @param path the name by which the ledger knows the file
 * @param raw its key in the lake
 * @param inPlace whether it lies there already
 * @param known the checksums that would make it no new delivery
 */
public record Fetch(
    long id,
    Store from,
    Stored file,
    String path,
    @Nullable LocalDate date,
    String raw,
    boolean inPlace,
    List<String> known,
    Instant at)
    implements Serializable {}
